package io.gridspan.core.trace.metadata;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

final class MetadataFileTest {
  private static final String SAMPLE =
      """
      # A comment
      name = Wärme 3D
      description = First line
      description = a = b: c #4
      compiler = gcc 12

      [system]
      name = Lumière
      clock = 2,5 GHz

      [application]
      languages = C, Fortran
      source-links = https://example.org/heat?rev=1

      [sources]
      src
      """;
  private static final MetadataFile EXPECTED =
      new MetadataFile(
          Metadata.of(
              Map.of(
                  "name",
                  "Wärme 3D",
                  "description",
                  "First line\na = b: c #4",
                  "compiler",
                  "gcc 12",
                  "system",
                  "Lumière",
                  "clock",
                  "2,5 GHz",
                  "languages",
                  "C, Fortran",
                  "source-links",
                  "https://example.org/heat?rev=1")),
          List.of("src"));

  @TempDir Path folder;

  static Stream<Named<byte[]>> variants() {
    return Stream.of(
        variant("as it is", SAMPLE),
        variant("CRLF", SAMPLE.replace("\n", "\r\n")),
        variant("CR", SAMPLE.replace('\n', '\r')),
        variant("no last line end", SAMPLE.strip()),
        variant("BOM", "\uFEFF" + SAMPLE),
        variant("indented and padded", SAMPLE.replace("\n", " \t\n\n  ")),
        variant("no spaces", SAMPLE.replaceAll("(?m)^(\\S+) = ", "$1=")),
        variant("tabs and no-break spaces", SAMPLE.replace(" = ", "\t=\u00a0")),
        variant("colons", SAMPLE.replaceAll("(?m)^(\\S+) = ", "$1: ")),
        variant("quotes", SAMPLE.replaceAll("(?m)^(\\S+) = (.*)", "$1 = \"$2\"")),
        variant(
            "capitals",
            SAMPLE
                .replace("name", "NAME")
                .replace("[system]", "[ System ]")
                .replace("compiler", "Compiler")),
        variant(
            "labels",
            SAMPLE.replace("clock", "Clock frequency").replace("source-links", "source_links")),
        variant("a list in lines", SAMPLE.replace("C, Fortran", "C\nlanguage = Fortran; c")),
        variant("decomposed accents", Normalizer.normalize(SAMPLE, Normalizer.Form.NFD)),
        Named.of("UTF-16", SAMPLE.getBytes(UTF_16)),
        Named.of("UTF-16 of Windows", ("\uFEFF" + SAMPLE).getBytes(UTF_16LE)));
  }

  @ParameterizedTest
  @MethodSource("variants")
  void readsOrdinaryVariantsAlike(byte[] content) throws IOException {
    assertThat(read(content)).isEqualTo(EXPECTED);
  }

  @Test
  void namesTheLineAndTheCause() {
    assertRefused(SAMPLE.getBytes(ISO_8859_1), "line 2", "UTF-8");
    assertRefused("a = 1\n\njust words".getBytes(UTF_8), "line 3", "KEY = VALUE");
    assertRefused("{\"system\": \"Hawk\"}".getBytes(UTF_8), "line 1", "KEY = VALUE");
    assertRefused("clock = 2 GHz  # measured".getBytes(UTF_8), "line 1", "comment", "quotes");
    assertRefused("[machine]".getBytes(UTF_8), "line 1", "[system]");
    assertRefused("system = a\nMachine = b".getBytes(UTF_8), "line 2", "given twice");
    assertRefused(("name = " + "x".repeat(301)).getBytes(UTF_8), "line 1", "300");
    assertRefused("#".repeat(MetadataFile.MAX_BYTES + 1).getBytes(UTF_8), "1 MiB");
  }

  @Test
  void readsWhatItWritesOfAnyMetadata() {
    List<String> pieces =
        List.of(
            "a", "É", "ß", "漢", "😀", " ", "\t", " # ", "\n", "\r\n", "=", ":", "#", ";", ",", "\"",
            "'", "“", "”", "[", "]", "\\", "\u00a0", "\u2028");
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      Supplier<String> text =
          () ->
              random
                  .ints(random.nextInt(6), 0, pieces.size())
                  .mapToObj(pieces::get)
                  .collect(Collectors.joining());
      Metadata.Builder builder = new Metadata.Builder().add("k" + text.get(), text.get());
      Stream.of(Field.values()).forEach(field -> builder.add(field.key(), text.get()));
      MetadataFile file = new MetadataFile(builder.build(), List.of());
      assertThat(MetadataFile.parse(file.text(), "x")).as("seed %d", seed).isEqualTo(file);
    }
  }

  @Test
  void letsTheNearestFileWinButMixesNoTwoSystems() throws IOException {
    write("gridspan.meta", "system = Hawk\nclock = 2 GHz\napplication = heat\ndomain = flow");
    write("a.trace", "");
    write("A.TRACE.meta.txt", "domain = plasma");
    write("owl/b.trace", "");
    write("owl/gridspan.meta", "system = Owl");

    assertThat(TraceFolder.read(folder).traces())
        .extracting(trace -> trace.metadata().asMap())
        .containsExactly(
            Map.of("system", "Hawk", "clock", "2 GHz", "application", "heat", "domain", "plasma"),
            Map.of("system", "Owl", "application", "heat", "domain", "flow"));
  }

  @Test
  void takesNoSourceFromOutsideTheFolder() throws IOException {
    write("outside.c", "");
    write("runs/a.trace", "");
    for (String source :
        List.of("../outside.c", "..\\outside.c", folder.resolve("outside.c").toString())) {
      write("runs/gridspan.meta", "[sources]\n" + source);
      assertThatThrownBy(() -> TraceFolder.read(folder.resolve("runs")))
          .hasMessageContaining("lies outside");
    }
  }

  private static Named<byte[]> variant(String name, String text) {
    return Named.of(name, text.getBytes(UTF_8));
  }

  private void assertRefused(byte[] content, String... fragments) {
    assertThatThrownBy(() -> read(content))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith("run.meta")
        .hasMessageContainingAll(fragments);
  }

  private MetadataFile read(byte[] content) throws IOException {
    return MetadataFile.read(Files.write(folder.resolve("run.meta"), content), "run.meta");
  }

  private void write(String path, String text) throws IOException {
    Files.createDirectories(folder.resolve(path).resolveSibling(""));
    Files.writeString(folder.resolve(path), text);
  }
}
