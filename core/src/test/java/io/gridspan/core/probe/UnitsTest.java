package io.gridspan.core.probe;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnitsTest {
  @ParameterizedTest
  @CsvSource({
    "0, 0 s, 0 B",
    "0.0000204, 20.4 µs, 0.0000204 B",
    "0.9996, 1 s, 1 B",
    "1234, 1230 s, 1.23 kB",
    "999999, 1000000 s, 1 MB"
  })
  void roundsBeforeItChoosesThePrefix(double value, String seconds, String bytes) {
    assertThat(Units.seconds(value)).isEqualTo(seconds);
    assertThat(Units.bytes(value)).isEqualTo(bytes);
  }
}
