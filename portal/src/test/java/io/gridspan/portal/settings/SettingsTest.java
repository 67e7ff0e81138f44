package io.gridspan.portal.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsTest {
  @TempDir Path data;

  @Test
  void readsAFileHoweverItWasSaved() throws IOException {
    String text =
        "# Mail\nMail.Host = relay\n\nmail.password = \" a#b=\\c\u00e9 \"\nlocal-sites=\n";
    for (byte[] saved :
        List.of(
            text.getBytes(UTF_8),
            ("\uFEFF" + text.replace("\n", "\r\n")).getBytes(UTF_8),
            ("\uFEFF" + text).getBytes(Charset.forName("UTF-16LE")))) {
      Files.write(data.resolve("portal.conf"), saved);
      Settings settings = load(Map.of("GRIDSPAN_LIMITS_QUOTA", "1.5 GiB"));
      assertThat(settings.text(Setting.MAIL_HOST)).isEqualTo("relay");
      assertThat(settings.text(Setting.MAIL_PASSWORD)).isEqualTo(" a#b=\\c\u00e9 ");
      assertThat(settings.list(Setting.LOCAL_SITES)).isEmpty();
      assertThat(settings.size(Setting.QUOTA)).isEqualTo(3L << 29);
      assertThat(settings.publicUrl()).isEqualTo("http://127.0.0.1:8080");
    }
  }

  @Test
  void namesTheSettingThatIsWrong() {
    Map.of(
            Setting.LISTEN, "host:80",
            Setting.PUBLIC_URL, "https://grid.example.org/portal",
            Setting.HTTPS_KEY, "key.pem",
            Setting.DATABASE_URL, "postgres://user:secret@host/db",
            Setting.LOCAL_SITES, "a, A",
            Setting.MAIL_PORT, "70000",
            Setting.QUOTA, "lots")
        .forEach(
            (setting, value) ->
                assertThatThrownBy(() -> load(Map.of(setting.variable(), value)))
                    .hasMessageContaining(setting.key())
                    .hasMessageNotContaining("secret"));
  }

  @Property(seed = "11")
  void neverQuotesALineThatItRefuses(@ForAll String rest) {
    assertThatThrownBy(() -> SettingsFile.parse("listen = x\nhunter2" + rest))
        .hasMessageStartingWith("line 2 ")
        .hasMessageNotContaining("hunter2");
  }

  private Settings load(Map<String, String> environment) throws IOException {
    return Settings.load(data, data, 8080, environment);
  }
}
