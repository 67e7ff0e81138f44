package io.gridspan.gateway.library;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A compiler or linker that has run to its end.
 *
 * @param output its standard output and error together
 */
record ToolRun(int status, String output) {
  /** With exactly this environment, and no input. {@code tool} names it if it cannot be run. */
  static ToolRun of(
      String tool, List<String> command, Path directory, Map<String, String> environment)
      throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
    builder.environment().clear();
    builder.environment().putAll(environment);
    Process process;
    try {
      process = builder.redirectErrorStream(true).start();
    } catch (IOException e) {
      throw new IOException("cannot start " + tool, e);
    }
    try {
      process.getOutputStream().close();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      return new ToolRun(process.waitFor(), output);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while " + tool + " ran");
    } finally {
      process.destroy();
    }
  }
}
