package io.gridspan.portal.guests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class TranscriptTest {
  private final Transcript transcript = new Transcript();

  @Test
  void keepsTheFirstErrorAndTheVerdictOfAFlood() throws IOException {
    String flood = "first error\n" + "more\n".repeat(200_000) + "gridspan: it\0failed\r\n\n";
    transcript.write(flood.getBytes(UTF_8));
    int skipped = flood.length() - Transcript.HEAD_BYTES - Transcript.TAIL_BYTES;
    assertThat(new String(transcript.bytes(), UTF_8))
        .startsWith(flood.substring(0, Transcript.HEAD_BYTES) + "\ngridspan: " + skipped + " bytes")
        .endsWith("here\n" + flood.substring(flood.length() - Transcript.TAIL_BYTES));
    assertThat(transcript.closingLine()).hasValue("it failed");
  }

  @Test
  void silenceHasNoClosingLine() {
    assertThat(transcript.closingLine()).isEmpty();
  }
}
