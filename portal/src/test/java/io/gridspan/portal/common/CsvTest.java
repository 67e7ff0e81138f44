package io.gridspan.portal.common;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class CsvTest {
  @Test
  void quotesWhatWouldEndACell() throws IOException {
    assertThat(row("é", "a,b", "a;=b", "say \"x\"", "two\nlines", null, ""))
        .isEqualTo("é,\"a,b\",\"a;=b\",\"say \"\"x\"\"\",\"two\nlines\",,");
  }

  @Test
  void textNeverBecomesAFormula() throws IOException {
    assertThat(row("=1+1", "+1", "-1", "@x", " =1", "\tx", "a=b"))
        .isEqualTo("'=1+1,'+1,'-1,'@x,' =1,\"'\tx\",a=b");
  }

  @Test
  void numbersArePlain() throws IOException {
    assertThat(row(-1, Long.MAX_VALUE, 1.5e-9, 200.0, 0.0, Double.NaN))
        .isEqualTo("-1,9223372036854775807,0.0000000015,200,0,");
  }

  private static String row(@Nullable Object... cells) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Csv csv = new Csv(bytes)) {
      csv.row(cells);
    }
    String text = bytes.toString(UTF_8);
    assertThat(text).startsWith("\uFEFF").endsWith("\r\n");
    return text.substring(1, text.length() - 2);
  }
}
