package io.gridspan.core.trace.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.Selection;
import io.gridspan.core.trace.files.TraceFinder;
import io.gridspan.core.trace.index.Summary;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The same trace as other editors, systems and compressors save it. */
final class TextVariantsTest {
  private final Path folder;
  private final Desk desk;

  TextVariantsTest(@TempDir Path folder) {
    this.folder = folder;
    desk = new Desk(folder);
  }

  @ParameterizedTest
  @EnumSource(names = {"CHROME", "PAJE"})
  void variantsAndTheirCutsHaveTheSameSummary(Format format) throws IOException {
    String text = sample(format);
    Summary plain = desk.summary(desk.write(text));
    Map<String, byte[]> variants =
        Map.of(
            "CRLF", text.replace("\n", "\r\n").getBytes(UTF_8),
            "CR", text.replace("\n", "\r").getBytes(UTF_8),
            "BOM", ("\uFEFF" + text).getBytes(UTF_8),
            "UTF-16", ("\uFEFF" + text).getBytes(UTF_16LE),
            "spacing", ("\n " + text.replace("\n", " \t\n\n  ")).getBytes(UTF_8),
            "no last line break", text.strip().getBytes(UTF_8),
            "gzip", gzip(text),
            "zstd", Zstd.compress(text.getBytes(UTF_8)));

    for (Map.Entry<String, byte[]> variant : variants.entrySet()) {
      Path file = desk.write(variant.getValue());
      assertThat(desk.summary(file)).as(variant.getKey()).isEqualTo(plain);
      Path cut = CutRules.check(desk, file, format, Selection.EVERYTHING);
      assertThat(desk.summary(cut)).as(variant.getKey()).isEqualTo(plain);
    }
  }

  @Test
  void latin1IsReadAsPajeAndNamedAsTheFaultOfJson() throws IOException {
    assertThat(desk.summary(desk.write(Samples.paje().getBytes(ISO_8859_1))))
        .isEqualTo(desk.summary(desk.write(Samples.paje())));
    assertThatThrownBy(() -> desk.read(desk.write(Samples.chrome().getBytes(ISO_8859_1))))
        .isInstanceOf(BadTrace.class)
        .hasMessageContainingAll("t, line 6", "not UTF-8");
  }

  @ParameterizedTest
  @EnumSource(names = {"CHROME", "PAJE"})
  void compressedFileThatIsCutShortOrDamagedIsRefused(Format format) throws IOException {
    byte[] gzip = gzip(sample(format));
    byte[] zstd = Zstd.compress(sample(format).getBytes(UTF_8));
    byte[] wrongSum = gzip.clone();
    wrongSum[gzip.length - 6] ^= 1;
    for (byte[] bytes :
        List.of(
            Arrays.copyOf(gzip, gzip.length - 3),
            Arrays.copyOf(gzip, gzip.length / 2),
            Arrays.copyOf(zstd, zstd.length - 3),
            wrongSum)) {
      assertThatThrownBy(() -> desk.read(desk.write(bytes)))
          .isInstanceOf(BadTrace.class)
          .hasMessageContainingAll("t, byte", "damaged or cut short");
    }
  }

  @Test
  void otherFilesInAFolderAreNotTakenForTraces() throws IOException {
    for (String stray :
        List.of(
            "{\"name\": \"app\", \"options\": {\"traceEvents\": true}}",
            "[{\"ph\": 7.4, \"ts\": 1700000000}]",
            "[]",
            "[1, 2]",
            "{",
            "# a comment\n".repeat(10_000))) {
      desk.write(stray);
    }
    List<Path> traces =
        List.of(
            desk.write(Samples.chrome()),
            desk.write("[{}, {\"args\": {}, \"ts\": 1, \"ph\": \"B\"},"),
            desk.write(gzip(Samples.paje())));
    Files.writeString(folder.resolve("empty.json"), "");

    assertThat(TraceFinder.find(folder)).isEqualTo(traces);
  }

  private static String sample(Format format) throws IOException {
    return format == Format.CHROME ? Samples.chrome() : Samples.paje();
  }

  private static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }
}
