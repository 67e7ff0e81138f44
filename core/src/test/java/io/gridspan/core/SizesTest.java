package io.gridspan.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.withinPercentage;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class SizesTest {
  @ParameterizedTest
  @CsvSource({
    "500, 500",
    "300k, 307200",
    "20M, 20971520",
    "1.5 GiB, 1610612736",
    "2gb, 2147483648"
  })
  void prefixesArePowersOf1024(String text, long bytes) {
    assertThat(Sizes.parse(text)).isEqualTo(bytes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "lots", "-1G", "1,5G", "1E", "1025P"})
  void refusalShowsTheText(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Sizes.parse(text))
        .withMessageContaining("'" + text + "'");
  }

  @Property(seed = "1", tries = 200)
  void whatIsShownCanBeTyped(@ForAll @LongRange(min = 1, max = 1L << 60) long bytes) {
    assertThat(Sizes.parse(Sizes.format(bytes))).isCloseTo(bytes, withinPercentage(5));
  }
}
