package io.gridspan.core.trace.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.Progress;
import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.index.Summary;
import io.gridspan.core.trace.otf2.Otf2Export;
import io.gridspan.core.trace.testing.GeneratedTrace;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The forms in which a trace comes and goes. */
class TraceFilesTest {
  @TempDir Path folder;
  @TempDir Path scratch;
  private Summary whole;

  @BeforeEach
  void writeArchive() throws IOException {
    Otf2Export.write(GeneratedTrace.of(3), folder.resolve("my run/deep"));
    Files.writeString(folder.resolve("my run/settings.json"), "{\"ranks\": 4}");
    whole = summary("my run/deep/traces.otf2");
  }

  @AfterEach
  void nothingStaysBehind() {
    assertThat(scratch).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource({
    "true, .",
    "tar cf no-ending run*, no-ending",
    "tar czf a.json -C run*/deep ., a.json",
    "tar cJf a.tar.xz run*, a.tar.xz",
    "cd run*/deep; mv traces.otf2 TRACES.OTF2; mv traces TRACES;"
        + " mv traces.def TRACES.def, my run"
  })
  void anArchiveIsFoundInAFolderOrAnyTar(String command, String name) throws Exception {
    String script = command.replace("run*", "'my run'");
    assertThat(new ProcessBuilder("sh", "-ec", script).directory(folder.toFile()).start().waitFor())
        .isZero();

    assertThat(summary(name)).isEqualTo(whole);
  }

  @ParameterizedTest
  @CsvSource({
    "OTF2, new",
    "OTF2, new/named.otf2",
    "OTF2, new.ZIP",
    "CHROME, a.json.gz",
    "PAJE, a.zst"
  })
  void theNameChoosesTheFormAndNothingIsReplacedUnasked(Format format, String name)
      throws IOException {
    write(format, name, false);
    Summary written = summary(name);

    assertThat(written.format()).isEqualTo(format);
    assertThat(written.calls()).isEqualTo(whole.calls());
    assertThatThrownBy(() -> write(format, name, false))
        .isInstanceOf(FileAlreadyExistsException.class);
    write(format, name, true);
    assertThat(summary(name)).isEqualTo(written);
  }

  @Test
  void aWriteThatFailsKeepsWhatWasThere() throws IOException {
    Destination same = new Destination(folder.resolve("my run/deep"), Format.OTF2, true);

    assertThatThrownBy(() -> same.write(scratch, out -> Files.createDirectory(out.resolve("a/b"))))
        .isInstanceOf(IOException.class);
    assertThat(summary("my run")).isEqualTo(whole);
    assertThat(folder.resolve("my run/deep").toFile().list()).hasSize(3);
  }

  @ParameterizedTest
  @CsvSource({"OTF2, a.zip", "CHROME, a.gz", "PAJE, a.zst"})
  void aTruncatedPackageIsRefused(Format format, String name) throws IOException {
    write(format, name, false);
    byte[] bytes = Files.readAllBytes(folder.resolve(name));
    for (int missing : new int[] {3, bytes.length / 2}) {
      Files.write(folder.resolve(name), Arrays.copyOf(bytes, bytes.length - missing));
      assertRefused(name, "cut short");
    }
  }

  @Test
  void bombsAndNamesThatLeadOutAreRefused() throws IOException {
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve("bomb")))) {
      out.write('[');
      byte[] events = ("{\"args\": \"" + "x".repeat(1 << 20) + "\"},").getBytes(UTF_8);
      for (int mebibytes = 0; mebibytes < 128; mebibytes++) {
        out.write(events);
      }
    }
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(folder.resolve("zip")))) {
      out.putNextEntry(new ZipEntry("../../escaped"));
    }

    assertRefused("bomb", "archive bomb");
    assertRefused("zip", "the archive is refused");
  }

  @Test
  void whatIsNoSingleTraceIsNamed() throws IOException {
    Files.createFile(folder.resolve("empty"));
    Files.writeString(folder.resolve("words"), "neither of them");
    Files.createDirectory(folder.resolve("nothing"));
    write(Format.CHROME, "my run/second.json", false);

    assertRefused("empty", "the file is empty");
    assertRefused("words", "it starts like no OTF2");
    assertRefused("nothing", "it holds no");
    assertRefused("my run", "it holds 2 traces (deep/traces.otf2, second.json)");
  }

  private void write(Format format, String name, boolean mayReplace) throws IOException {
    try (Trace trace = open("my run/deep")) {
      new Destination(folder.resolve(name), format, mayReplace)
          .write(scratch, out -> Traces.convert(trace, format, out));
    }
  }

  private void assertRefused(String name, String cause) {
    assertThatThrownBy(() -> summary(name))
        .isInstanceOf(BadTrace.class)
        .hasMessageStartingWith(name)
        .hasMessageContaining(cause);
  }

  private Summary summary(String name) throws IOException {
    try (Trace trace = open(name)) {
      return Summary.of(trace);
    }
  }

  private Trace open(String name) throws IOException {
    return Traces.open(folder.resolve(name), name, scratch, Progress.IGNORED);
  }
}
