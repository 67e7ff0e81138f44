package io.gridspan.agents.host;

import io.gridspan.core.PrivateFiles;
import io.gridspan.core.job.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A script for sh, in which every word stays a word. Values in it show on no command line. */
public final class Script {
  private final StringBuilder text = new StringBuilder();

  /** Adds shell syntax as it is. */
  public Script code(String lines) {
    text.append(lines).append('\n');
    return this;
  }

  public Script command(List<String> words, String suffix) {
    return code(Words.join(words) + suffix);
  }

  public Script enter(Path folder) {
    return command(List.of("cd", folder.toString()), " || exit");
  }

  public Script export(Map<String, String> variables) {
    new TreeMap<>(variables)
        .forEach((name, value) -> command(List.of("export", name + "=" + value), ""));
    return this;
  }

  public static String quote(Object word) {
    return Words.join(List.of(word.toString()));
  }

  /** Only its owner can read it. */
  public void writeTo(Path file) throws IOException {
    PrivateFiles.create(file, text.toString());
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }
}
