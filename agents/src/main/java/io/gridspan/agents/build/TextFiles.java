package io.gridspan.agents.build;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.job.Language;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Pattern;

/**
 * Undoes what Windows editors do to scripts, Makefiles and sources. Data files stay as they are.
 */
public final class TextFiles {
  private static final int MAX_BYTES = 32 << 20;
  private static final int HEAD_BYTES = 512;
  private static final String MARK = "\u00EF\u00BB\u00BF";
  private static final Pattern CODE =
      Pattern.compile(
          "(?i)(gnu)?makefile([._-].*)?|make\\..*|.*\\.(mk|mak|make|sh|bash|h|hh|hpp|hxx|inc|fh)");

  private TextFiles() {}

  /** Mends the file if it is code, and makes it executable if it starts with "#!". */
  public static void mend(Path file, boolean isProgram) throws IOException {
    String head = decode(read(file, HEAD_BYTES));
    boolean script = head.startsWith("#!");
    if ((script || isProgram) && !file.toFile().setExecutable(true)) {
      throw new IOException("cannot make " + file.getFileName() + " executable");
    }
    if ((script || isProgram || isCode(file))
        && !head.contains("\0")
        && Files.size(file) <= MAX_BYTES) {
      byte[] before = Files.readAllBytes(file);
      String text = decode(before);
      // A script may carry an archive behind its last line.
      byte[] after = text.contains("\0") ? before : withLineFeeds(text).getBytes(ISO_8859_1);
      if (!Arrays.equals(before, after)) {
        Files.write(file, after);
      }
    }
  }

  /** Goes by its name alone. */
  static boolean isCode(Path file) {
    String name = file.getFileName().toString();
    return Language.of(name).isPresent() || CODE.matcher(name).matches();
  }

  /** One character per byte, so that any encoding passes. */
  static String text(Path file) throws IOException {
    return new String(read(file, MAX_BYTES), ISO_8859_1);
  }

  static boolean isCompiled(Path file) throws IOException {
    String head = new String(read(file, 8), ISO_8859_1);
    return head.startsWith("\177ELF")
        || head.startsWith("!<arch>")
        || file.toString().endsWith(".mod");
  }

  private static String withLineFeeds(String text) {
    return text.contains("\n") ? text.replace("\r\n", "\n") : text.replace('\r', '\n');
  }

  /** One character per byte of UTF-8, without a byte order mark. */
  private static String decode(byte[] bytes) {
    String text = new String(bytes, ISO_8859_1);
    if (text.startsWith("\u00FF\u00FE") || text.startsWith("\u00FE\u00FF")) {
      return new String(new String(bytes, UTF_16).getBytes(UTF_8), ISO_8859_1);
    }
    return text.startsWith(MARK) ? text.substring(MARK.length()) : text;
  }

  private static byte[] read(Path file, int maxBytes) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return in.readNBytes(maxBytes);
    }
  }
}
