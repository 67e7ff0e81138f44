package io.gridspan.core.predict.replay;

import io.gridspan.core.predict.script.Script;
import io.gridspan.core.predict.script.Step;
import io.gridspan.core.predict.script.Step.Kind;
import io.gridspan.core.predict.script.Step.Operation;
import io.gridspan.core.trace.spill.Cursor;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * Takes one rank's steps. Work lasts as long as it did. A wait lasts until the other ranks and the
 * links have done their part, and then as long as it went on after that in the recording.
 */
final class Player {
  /** The steps that one call waits for. */
  private static final class Wait {
    final long since;
    long end;
    boolean crossedSites;
    boolean hasPartInside;
    double secondsInside;

    Wait(long since) {
      this.since = since;
    }
  }

  private final Script script;
  private final Network network;
  private final Operations operations;
  private final int rank;
  private final Cursor steps;
  private @Nullable Wait wait;
  private @Nullable Gate blockedAt;

  /** How far the recording is played, in its ticks. */
  private long played;

  /** It runs ahead of the agenda's until the rank does something that others can see. */
  private double clock;

  private double workSeconds;

  Player(Script script, Network network, Operations operations, int rank, long origin) {
    this.script = script;
    this.network = network;
    this.operations = operations;
    this.rank = rank;
    steps = script.steps(rank);
    Script.Lifetime lifetime = script.lifetime(rank);
    played = lifetime.begin() <= lifetime.end() ? lifetime.begin() : origin;
    clock = script.seconds(played - origin);
    network.agenda.at(clock, () -> play(null));
  }

  double clock() {
    return clock;
  }

  double workSeconds() {
    return workSeconds;
  }

  boolean isBlocked() {
    return blockedAt != null;
  }

  long played() {
    return played;
  }

  /** Goes on now, whether or not the wait is over. */
  void release() {
    blockedAt = null;
    clock = Math.max(clock, network.agenda.now());
    play(null);
  }

  private void play(@Nullable Step due) {
    try {
      if (due != null) {
        start(due);
      }
      while (steps.next()) {
        if (!take(Step.read(steps))) {
          return;
        }
      }
      endWait();
      workUntil(script.lifetime(rank).end());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns whether the next step may follow at once. */
  private boolean take(Step step) throws IOException {
    if (wait == null || !step.kind().waits() || wait.since != step.since()) {
      endWait();
      workUntil(step.since());
    }
    if (step.kind().waits()) {
      return await(step);
    }
    if (clock > network.agenda.now()) {
      network.agenda.at(clock, () -> play(step));
      return false;
    }
    start(step);
    return true;
  }

  private void start(Step step) throws IOException {
    operations.start(rank, step);
    if (step.kind() == Kind.SEND) {
      handleIfRemote(step.operation());
    }
  }

  private boolean await(Step step) throws IOException {
    Operation operation = step.operation();
    Wait present = wait == null ? new Wait(step.since()) : wait;
    wait = present;
    present.end = step.time();
    present.crossedSites |= operation.crossedSites();
    played = Math.max(played, Math.min(step.ready(), step.time()));
    if (step.kind() == Kind.JOINED || !network.areApart(rank, operation.peer())) {
      present.hasPartInside = true;
      present.secondsInside += network.fit(rank, rank).seconds(operation.bytes());
    } else if (step.kind() == Kind.RECEIVED) {
      handleIfRemote(operation);
    }
    Gate gate = operations.end(rank, step);
    if (gate.isOpen()) {
      clock = Math.max(clock, gate.openedAt());
      return true;
    }
    blockedAt = gate;
    gate.then(
        () -> {
          if (gate.equals(blockedAt)) {
            release();
          }
        });
    return false;
  }

  /** The two ends of a message between sites share its processor time. */
  private void handleIfRemote(Operation message) {
    if (network.areApart(rank, message.peer())) {
      clock += network.fit(rank, message.peer()).processorSeconds(message.bytes()) / 2;
    }
  }

  /** What is left of the recorded wait is the site's own cost, unless it was a link's. */
  private void endWait() {
    if (wait != null && wait.end > played) {
      double recorded = script.seconds(wait.end - played);
      if (wait.hasPartInside) {
        clock += wait.crossedSites ? Math.min(recorded, wait.secondsInside) : recorded;
      }
      played = wait.end;
    }
    wait = null;
  }

  private void workUntil(long time) {
    if (time > played) {
      double seconds = script.seconds(time - played);
      clock += seconds;
      workSeconds += seconds;
      played = time;
    }
  }
}
