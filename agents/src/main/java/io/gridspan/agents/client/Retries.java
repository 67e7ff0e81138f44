package io.gridspan.agents.client;

import io.gridspan.agents.http.Refusal;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import javax.net.ssl.SSLHandshakeException;

/**
 * Repeats requests while the portal is away. A portal that has never answered is more likely a
 * wrong address, and is given up on sooner. Safe for several threads.
 */
final class Retries {
  static final Duration RESTART = Duration.ofMinutes(5);
  static final Duration FOREVER = ChronoUnit.FOREVER.getDuration();
  private static final Duration FIRST_CONTACT = Duration.ofSeconds(2);
  private static final long FIRST_PAUSE_MS = 100;
  private static final long LONGEST_PAUSE_MS = 2000;

  /** One try. A local failure, which no repeat would mend, must be unchecked. */
  interface Request<T> {
    T send() throws IOException;
  }

  private final URI portal;
  private final Consumer<String> log;
  private final AtomicBoolean absenceReported = new AtomicBoolean();
  private volatile boolean known;

  Retries(URI portal, Consumer<String> log) {
    this.portal = portal;
    this.log = log;
  }

  <T> T until(Duration patience, Request<T> request) throws IOException {
    long startNs = System.nanoTime();
    for (long pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
      try {
        T answer = request.send();
        known = true;
        absenceReported.set(false);
        return answer;
      } catch (IOException e) {
        if (!(known ? Refusal.mayPassAtKnownAddress(e) : Refusal.mayPass(e))) {
          throw e;
        }
        String problem = "no answer from the portal at " + portal + ": " + describe(e);
        Duration waited = Duration.ofNanos(System.nanoTime() - startNs);
        if (waited.compareTo(known ? patience : FIRST_CONTACT) >= 0) {
          throw new IOException(
              problem + (known ? "" : "; check GRIDSPAN_URL, and that the portal runs"), e);
        }
        if (known && !absenceReported.getAndSet(true)) {
          log.accept(problem + "; trying again");
        }
      }
      pause(pauseMs);
    }
  }

  /** For a request that changes something: once it may have arrived, its answer is worth a wait. */
  <T> T untilAnswered(Request<T> request) throws IOException {
    AtomicBoolean mayHaveArrived = new AtomicBoolean();
    Request<T> watched =
        () -> {
          try {
            return request.send();
          } catch (IOException e) {
            if (!neverArrived(e) && Refusal.mayPass(e)) {
              known = true;
              mayHaveArrived.set(true);
            }
            throw e;
          }
        };
    try {
      return until(RESTART, watched);
    } catch (IOException e) {
      if (e instanceof Refusal || !mayHaveArrived.get()) {
        throw e;
      }
      throw new IOException(
          e.getMessage()
              + "; the request may have arrived, so look at your jobs or traces before you repeat it",
          e);
    }
  }

  private static boolean neverArrived(IOException failure) {
    return failure instanceof ConnectException
        || failure instanceof NoRouteToHostException
        || failure instanceof UnknownHostException
        || failure instanceof SSLHandshakeException;
  }

  private static String describe(IOException failure) {
    if (failure instanceof UnknownHostException) {
      return "unknown host";
    }
    return failure instanceof SSLHandshakeException
        ? "its certificate is not trusted, or TLS failed (" + failure.getMessage() + ")"
        : String.valueOf(failure.getMessage());
  }

  private static void pause(long ms) throws InterruptedIOException {
    try {
      Thread.sleep(ms);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
  }
}
