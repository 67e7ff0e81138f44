package io.gridspan.gateway.testing;

import io.gridspan.gateway.net.Timer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A timer whose time passes only when a test says so. */
public final class FakeTimer implements Timer {
  private record Task(Duration due, Runnable action) {}

  private final List<Task> tasks = new ArrayList<>();
  private Duration now = Duration.ZERO;

  @Override
  public void after(Duration delay, Runnable task) {
    tasks.add(new Task(now.plus(delay), task));
  }

  public void pass(Duration time) {
    now = now.plus(time);
    List<Task> due = tasks.stream().filter(task -> task.due.compareTo(now) <= 0).toList();
    tasks.removeAll(due);
    due.forEach(task -> task.action.run());
  }
}
