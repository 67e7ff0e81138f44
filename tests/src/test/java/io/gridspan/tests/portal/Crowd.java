package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.agents.host.Background;
import io.gridspan.agents.worker.Ending;
import io.gridspan.agents.worker.Invitation;
import io.gridspan.agents.worker.Program;
import io.gridspan.agents.worker.Rank;
import io.gridspan.tests.support.Await;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Real portable ranks in the test's JVM, which share one compiled module. A test handles them one
 * by one; unlike a worker's, a lost one does not join again.
 */
public final class Crowd implements AutoCloseable {
  private static final long MEMORY_BYTES = 256 << 20;
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final Invitation invitation;
  private final Program program;
  private final List<Guest> guests = new ArrayList<>();

  /** The job's module must be built. */
  public Crowd(String url) throws IOException {
    invitation = new Invitation(url);
    program = new Program(invitation.module(), MEMORY_BYTES);
  }

  public Guest join() {
    return join(invitation);
  }

  /** By another way to the same job. */
  public Guest joinBy(String url) {
    return join(new Invitation(url));
  }

  private Guest join(Invitation by) {
    Guest guest = new Guest(by, program);
    guests.add(guest);
    return guest;
  }

  @Override
  public void close() {
    guests.forEach(Guest::detach);
    guests.forEach(Guest::awaitEnd);
  }

  /** One rank. */
  public static final class Guest {
    private final List<String> said = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Integer> id = new CompletableFuture<>();
    private final Rank rank;
    private final CompletableFuture<Ending> ending;

    private Guest(Invitation invitation, Program program) {
      rank = new Rank(invitation, program, "crowd", this::onSaid);
      ending = Background.call("guest", rank::run);
      ending.thenAccept(end -> id.completeExceptionally(new AssertionError(end.text())));
    }

    private void onSaid(String line) {
      said.add(line);
      id.complete(Integer.valueOf(line.replaceAll("\\D", "")));
    }

    /** Waits until it is attached. */
    public int id() {
      return id.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
    }

    /** That it has computed, by its own count. */
    public int tasks() {
      return rank.tasks();
    }

    public void awaitTasks(int count) {
      await("computes", () -> tasks() >= count);
    }

    public long resumptions() {
      return said.stream().filter(line -> line.startsWith("resumed")).count();
    }

    /** Fails as soon as the rank ends without meeting the condition. */
    public void await(String what, BooleanSupplier condition) {
      Await.until(PATIENCE, () -> condition.getAsBoolean() || hasEnded());
      assertThat(condition.getAsBoolean())
          .as("a guest %s: %s, %s", what, said, ending.getNow(null))
          .isTrue();
    }

    public boolean hasEnded() {
      return ending.isDone();
    }

    public void leave() {
      rank.leave();
    }

    public void detach() {
      rank.detach();
    }

    /** Returns "DONE", "LOST" or "FAILED", a colon, and why. */
    public String awaitEnd() {
      Ending end = ending.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
      return end.kind() + ": " + end.text();
    }
  }
}
