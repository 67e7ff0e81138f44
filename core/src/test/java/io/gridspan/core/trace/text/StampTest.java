package io.gridspan.core.trace.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class StampTest {
  @Test
  void readsAndWritesDecimalsAsBigDecimalDoes() {
    Random random = new Random(1);
    for (int i = 0; i < 5000; i++) {
      BigDecimal size = new BigDecimal(new BigInteger(random.nextInt(90), random));
      BigDecimal number = (i % 2 == 0 ? size : size.negate()).movePointLeft(random.nextInt(30));
      int unit = random.nextBoolean() ? Stamp.SECONDS : Stamp.MICROSECONDS;
      char[] text = (i % 3 == 0 ? number.toString() : number.toPlainString()).toCharArray();
      Stamp stamp = new Stamp();

      boolean fits = number.abs().compareTo(BigDecimal.TEN.pow(15 + unit)) < 0;
      assertThat(stamp.parse(text, 0, text.length, unit)).as("%s", number).isEqualTo(fits);
      if (fits) {
        assertThat(new BigDecimal(stamp.toText(unit)))
            .isEqualByComparingTo(number.setScale(15 - unit, RoundingMode.HALF_UP));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "-", ".", "1,5", "1e", "e5", "1e99999", "0x10", "NaN", "1 ", "1.2.3"})
  void refusesWhatIsNoNumber(String text) {
    assertThat(new Stamp().parse(text.toCharArray(), 0, text.length(), Stamp.SECONDS)).isFalse();
  }
}
