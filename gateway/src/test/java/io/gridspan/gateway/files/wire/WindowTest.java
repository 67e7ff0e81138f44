package io.gridspan.gateway.files.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WindowTest {
  private record Flight(Window.Start start, long answeredAt) {}

  @ParameterizedTest
  @CsvSource({"200, 40", "1000, 100", "10000, 5"})
  void fillsALinkAndLessThanARoundTripOfItsQueue(long megabits, long tripMs) {
    long bytes = Runs.MAX_DATA_BYTES;
    long sendingNs = bytes * 8000 / megabits;
    long tripNs = tripMs * 1_000_000;
    Window window = new Window();
    ArrayDeque<Flight> flights = new ArrayDeque<>();
    long freeAt = 0;
    long now = 0;
    int frames = 20_000;
    for (int answered = 0; answered < frames; answered++) {
      while (window.hasRoom()) {
        freeAt = Math.max(freeAt, now) + sendingNs;
        flights.add(new Flight(window.onSent(bytes, now), freeAt + tripNs));
      }
      assertThat(freeAt - now).isLessThanOrEqualTo(tripNs + 2 * sendingNs);
      Flight next = flights.remove();
      now = next.answeredAt();
      window.onAnswered(next.start(), bytes, now);
    }
    assertThat((double) frames * (double) sendingNs / (double) now).isGreaterThan(0.95);
  }
}
