package io.gridspan.core.trace.metadata;

import io.gridspan.core.Decoding;
import io.gridspan.core.FileErrors;
import io.gridspan.core.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Lines of {@code key = value}, perhaps under the headings [trace], [system] and [application].
 * What is wrong with one is an IllegalArgumentException that names the file and line.
 *
 * @param sources the lines under [sources]: files and folders, from where the metadata file lies
 */
public record MetadataFile(Metadata metadata, List<String> sources) {
  public static final int MAX_BYTES = 1 << 20;

  private static final String SOURCES = "sources";
  private static final Pattern HEADING = Pattern.compile("\\[([^\\]]*)]");
  private static final Pattern ENTRY = Pattern.compile("([^=:{\\[<][^=:]*)[=:](.*)");

  /** In some files that starts a comment, and in others it is text, so it is not guessed at. */
  private static final Pattern AMBIGUOUS = Pattern.compile(" [#;] ");

  private static final Pattern QUOTED = Pattern.compile("\"(?:[^\"]++|\"\")*+\"|'[^']*'|“[^“”]*”");

  /** The name is that in messages. */
  public static MetadataFile read(Path file, String name) {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(MAX_BYTES + 1);
    } catch (IOException e) {
      throw new IllegalArgumentException("cannot read " + name + ": " + FileErrors.describe(e), e);
    }
    Texts.require(bytes.length <= MAX_BYTES, name + ": a metadata file may have 1 MiB");
    return parse(Decoding.text(bytes), name);
  }

  public static MetadataFile parse(String text, String name) {
    Parser parser = new Parser();
    String place = name;
    try {
      int number = 0;
      for (String line : text.lines().toList()) {
        place = name + ", line " + ++number;
        parser.take(line);
      }
      place = name;
      return new MetadataFile(parser.metadata.build(), List.copyOf(parser.sources));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(place + ": " + e.getMessage(), e);
    }
  }

  /** What {@link #parse} reads as this again. */
  public String text() {
    StringBuilder text = new StringBuilder();
    write(metadata.only(Layer.TRACE).asMap(), text);
    write(metadata.others(), text);
    for (Layer layer : List.of(Layer.SYSTEM, Layer.APPLICATION)) {
      Map<String, String> values = metadata.only(layer).asMap();
      if (!values.isEmpty()) {
        write(values, text.append("\n[" + layer.word() + "]\n"));
      }
    }
    if (!sources.isEmpty()) {
      text.append("\n[" + SOURCES + "]\n").append(String.join("\n", sources)).append('\n');
    }
    return text.toString().stripLeading();
  }

  private static void write(Map<String, String> values, StringBuilder text) {
    values.forEach(
        (key, value) -> value.lines().forEach(line -> text.append(entry(key, line)).append('\n')));
  }

  private static String entry(String key, String value) {
    boolean needsQuotes = QUOTED.matcher(value).matches() || AMBIGUOUS.matcher(value).find();
    return (key + " = " + (needsQuotes ? '"' + value.replace("\"", "\"\"") + '"' : value)).strip();
  }

  private static String unquote(String value) {
    if (!QUOTED.matcher(value).matches()) {
      Texts.require(
          !AMBIGUOUS.matcher(value).find(),
          "a comment needs a line of its own; if the # or ; is part of the value, put that in quotes");
      return value;
    }
    String inside = value.substring(1, value.length() - 1);
    return value.startsWith("\"") ? inside.replace("\"\"", "\"") : inside;
  }

  private static final class Parser {
    final Metadata.Builder metadata = new Metadata.Builder();
    final List<String> sources = new ArrayList<>();
    private String section = Layer.TRACE.word();

    void take(String raw) {
      String line = Spelling.squeeze(raw.replace('\u0085', ' '));
      if (line.isEmpty() || line.startsWith("#") || line.startsWith(";")) {
        return;
      }
      Texts.require(
          line.indexOf('\uFFFD') < 0 && line.indexOf(0) < 0,
          "this is not text in UTF-8; save the file in that encoding");
      Texts.any(line, "a line", 2 * Metadata.MAX_DESCRIPTION_CHARS);
      Matcher heading = HEADING.matcher(line);
      if (heading.matches()) {
        section = Spelling.key(heading.group(1));
        Texts.require(
            section.matches("trace|system|application|" + SOURCES),
            "the headings are [trace], [system], [application] and [sources], not " + line);
      } else if (section.equals(SOURCES)) {
        sources.add(raw.strip());
      } else {
        Matcher entry = ENTRY.matcher(line);
        Texts.require(entry.matches(), "expected KEY = VALUE, a [heading] or a # comment");
        String key = entry.group(1).strip();
        String value = entry.group(2).strip();
        metadata.add(Spelling.key(key).equals("name") ? section + " name" : key, unquote(value));
      }
    }
  }
}
