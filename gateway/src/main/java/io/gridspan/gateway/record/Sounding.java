package io.gridspan.gateway.record;

import io.gridspan.gateway.archive.RoundTrip;
import io.gridspan.gateway.wire.ProtocolException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Asks another clock for its time, a few times in a row, and passes the quickest answer on. */
final class Sounding {
  /** The first answers wait for code to be loaded. */
  static final int FIRST_ROUNDS = 12;

  static final int ROUNDS = 4;

  private final Runnable ask;
  private final Consumer<RoundTrip> result;
  private CompletableFuture<Void> done = CompletableFuture.completedFuture(null);
  private int roundsLeft;
  private long askedNs;
  private @Nullable RoundTrip best;
  private boolean closed;

  Sounding(Runnable ask, Consumer<RoundTrip> result) {
    this.ask = ask;
    this.result = result;
  }

  /** A series that is under way stands for this one. */
  CompletableFuture<Void> run(int rounds) {
    if (done.isDone() && !closed) {
      done = new CompletableFuture<>();
      roundsLeft = rounds;
      best = null;
      askOnce();
    }
    return done;
  }

  void onAnswer(long theirs) {
    RoundTrip trip = new RoundTrip(askedNs, theirs, System.nanoTime());
    if (done.isDone()) {
      throw new ProtocolException("a time that nobody had asked for");
    }
    best = best == null || trip.length() < best.length() ? trip : best;
    if (--roundsLeft > 0) {
      askOnce();
    } else {
      result.accept(best);
      done.complete(null);
    }
  }

  /** No answer will come any more. */
  void close() {
    closed = true;
    if (!done.isDone() && best != null) {
      result.accept(best);
    }
    done.complete(null);
  }

  private void askOnce() {
    askedNs = System.nanoTime();
    ask.run();
  }
}
