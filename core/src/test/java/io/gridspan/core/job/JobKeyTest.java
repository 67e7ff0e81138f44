package io.gridspan.core.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobKeyTest {
  private final JobKey key = JobKey.generate();
  @TempDir Path folder;

  @Test
  void survivesAWindowsEditor() throws IOException {
    String damaged = "\uFEFF" + key.siteFileText().toUpperCase(Locale.ROOT).replace("\n", "\r\n");
    Path file = Files.writeString(folder.resolve("key"), damaged);
    assertThat(JobKey.read(file).siteFileText()).isEqualTo(key.siteFileText());
  }

  @Test
  void theRelayFileIsNoSiteKey() {
    assertThat(key.relayFileText()).doesNotContain(key.siteFileText().strip());
    assertThatThrownBy(() -> JobKey.parse(key.relayFileText())).hasMessageContaining("relay's key");
  }

  @Test
  void aComplaintDoesNotQuoteTheFile() throws IOException {
    String truncated = key.siteFileText().substring(0, 60);
    Path file = Files.writeString(folder.resolve("key"), truncated);
    assertThatThrownBy(() -> JobKey.read(file))
        .hasMessageContaining("gridspan keygen")
        .hasMessageNotContaining(truncated);
  }

  @Test
  void signaturesDependOnKeyAndPurpose() {
    byte[] data = {1, 2, 3};
    assertThat(key.sign("one", data))
        .isEqualTo(key.sign("one", data))
        .isNotEqualTo(key.sign("two", data))
        .isNotEqualTo(JobKey.generate().sign("one", data));
  }
}
