package io.gridspan.gateway.files.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WindowTest {
  private static final long BYTES = Runs.MAX_DATA_BYTES;
  private static final int FRAMES = 20_000;

  private record Flight(Window.Start start, long answeredAt) {}

  /** The longest wait in a link's queue, and the share of the time that the link was busy. */
  private record Use(long queuedNs, double busy) {}

  @ParameterizedTest
  @CsvSource({"200, 40", "1000, 100", "10000, 5"})
  void fillsALinkAndLessThanARoundTripOfItsQueue(long megabits, long tripMs) {
    Use use = send(megabits, tripMs * 1_000_000, FRAMES + 1);

    assertThat(use.queuedNs()).isLessThanOrEqualTo(tripMs * 1_000_000);
    assertThat(use.busy()).isGreaterThan(0.95);
  }

  @ParameterizedTest
  @CsvSource({"200, 40", "1000, 100"})
  void answersThatWereHeldUpDoNotOverfillTheQueue(long megabits, long tripMs) {
    Use use = send(megabits, tripMs * 1_000_000, 1_000);

    assertThat(use.busy()).isBetween(0.8, 0.995);
    assertThat(use.queuedNs()).isLessThanOrEqualTo(tripMs * 1_000_000);
  }

  /** One frame in so many is answered two round trips late, and holds up those behind it. */
  private static Use send(long megabits, long tripNs, int framesPerLoss) {
    long sendingNs = BYTES * 8000 / megabits;
    Window window = new Window();
    ArrayDeque<Flight> flights = new ArrayDeque<>();
    long freeAt = 0;
    long now = 0;
    long queuedNs = 0;
    for (int sent = 0, answered = 0; answered < FRAMES; ) {
      while (window.hasRoom(now)) {
        queuedNs = Math.max(queuedNs, freeAt - now);
        freeAt = Math.max(freeAt, now) + sendingNs;
        int trips = ++sent % framesPerLoss == 0 ? 3 : 1;
        flights.add(new Flight(window.onSent(BYTES, now), freeAt + trips * tripNs));
      }
      long pauseNs = window.pauseNs(now);
      if (pauseNs > 0 && (flights.isEmpty() || now + pauseNs < flights.element().answeredAt())) {
        now += pauseNs;
      } else {
        Flight next = flights.remove();
        now = Math.max(now, next.answeredAt());
        window.onAnswered(next.start(), BYTES, now);
        answered++;
      }
    }
    return new Use(queuedNs, (double) FRAMES * (double) sendingNs / (double) now);
  }
}
