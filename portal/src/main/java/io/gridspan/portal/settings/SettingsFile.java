package io.gridspan.portal.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.FileErrors;
import io.gridspan.core.Sizes;
import io.gridspan.core.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads lines of {@code key = value}. Errors never quote a value, which may be a password. */
final class SettingsFile {
  static final int MAX_BYTES = 1 << 20;

  private SettingsFile() {}

  static Map<Setting, String> read(Path file) throws IOException {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(MAX_BYTES + 1);
    } catch (NoSuchFileException e) {
      return Map.of();
    } catch (IOException e) {
      throw new IOException("cannot read " + file + ": " + FileErrors.describe(e), e);
    }
    try {
      Texts.require(bytes.length <= MAX_BYTES, "it is larger than " + Sizes.format(MAX_BYTES));
      return parse(decode(bytes));
    } catch (IllegalArgumentException e) {
      throw new IOException(file + ": " + e.getMessage(), e);
    }
  }

  static Map<Setting, String> parse(String text) {
    Map<Setting, String> values = new EnumMap<>(Setting.class);
    int number = 0;
    for (String line : text.replace("\uFEFF", "").lines().map(String::strip).toList()) {
      number++;
      if (line.isEmpty() || line.startsWith("#")) {
        continue;
      }
      int equals = line.indexOf('=');
      Texts.require(equals > 0, "line " + number + " is not of the form key = value");
      Setting setting = find(line.substring(0, equals).strip(), number);
      Texts.require(
          values.put(setting, unquote(line.substring(equals + 1).strip())) == null,
          "line " + number + " sets " + setting.key() + " a second time");
    }
    return values;
  }

  private static String decode(byte[] bytes) {
    boolean wide = bytes.length > 1 && (bytes[0] & 0xfe) == 0xfe && (bytes[1] & 0xfe) == 0xfe;
    try {
      return (wide ? StandardCharsets.UTF_16 : UTF_8)
          .newDecoder()
          .decode(ByteBuffer.wrap(bytes))
          .toString();
    } catch (CharacterCodingException e) {
      throw new IllegalArgumentException("it is not text in UTF-8; save it as that", e);
    }
  }

  private static Setting find(String key, int line) {
    for (Setting setting : Setting.values()) {
      if (setting.key().equalsIgnoreCase(key)) {
        return setting;
      }
    }
    throw new IllegalArgumentException(
        "line "
            + line
            + " has an unknown key; the keys are "
            + Stream.of(Setting.values()).map(Setting::key).collect(Collectors.joining(", ")));
  }

  private static String unquote(String value) {
    return value.matches("\".*\"|'.*'") ? value.substring(1, value.length() - 1) : value;
  }
}
