package io.gridspan.gateway.net;

import java.time.Duration;

/** Runs a task later, on the thread that asked. Tests move a fake one by hand. */
@FunctionalInterface
public interface Timer {
  void after(Duration delay, Runnable task);
}
