package io.gridspan.core.trace.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.gridspan.core.trace.files.TraceFinder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A trace as the one array that a fuzzer changes: its first file, and then each other file of an
 * OTF2 archive after a line with its name.
 */
final class Bundle {
  private static final String STEM = "traces";
  private static final Pattern NEXT_FILE =
      Pattern.compile("\n--(\\.def|/[0-9]{1,20}\\.(?:def|evt))\n");

  private Bundle() {}

  static byte[] of(Path trace) throws IOException {
    String stem = trace.toString().replaceFirst("\\.otf2$", "");
    StringBuilder bundle = new StringBuilder();
    for (Path file : TraceFinder.filesOf(trace)) {
      if (!file.equals(trace)) {
        bundle.append("\n--").append(file.toString().substring(stem.length())).append('\n');
      }
      bundle.append(Files.readString(file, ISO_8859_1));
    }
    return bundle.toString().getBytes(ISO_8859_1);
  }

  /** Gives the first file. */
  static Path unpack(byte[] bundle, Path folder) throws IOException {
    Files.createDirectory(folder.resolve(STEM));
    Path first = folder.resolve(STEM + ".otf2");
    String text = new String(bundle, ISO_8859_1);
    Path file = first;
    int start = 0;
    for (Matcher next = NEXT_FILE.matcher(text); next.find(); start = next.end()) {
      Files.writeString(file, text.substring(start, next.start()), ISO_8859_1);
      file = folder.resolve(STEM + next.group(1));
    }
    Files.writeString(file, text.substring(start), ISO_8859_1);
    return first;
  }
}
