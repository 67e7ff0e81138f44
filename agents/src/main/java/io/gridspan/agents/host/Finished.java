package io.gridspan.agents.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.gateway.launch.SearchPath;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * A short command that has run to its end, or was killed for taking too long.
 *
 * @param status {@link #TOO_SLOW} if it was killed
 */
public record Finished(int status, String out, String err) {
  public static final int TOO_SLOW = -1;
  private static final int MAX_OUTPUT_BYTES = 32 << 20;
  private static final int MAX_COMPLAINT_CHARS = 2000;

  /** Looks for the program on the PATH of the given environment, which is all that it gets. */
  public static Finished run(List<String> command, Map<String, String> environment, Duration limit)
      throws IOException, InterruptedException {
    return run(builder(command, environment), limit);
  }

  public static Finished run(ProcessBuilder command, Duration limit)
      throws IOException, InterruptedException {
    // Files and not pipes, which a daemon that the command leaves behind would hold open.
    Path out = Files.createTempFile("gridspan-", ".out");
    Path err = Files.createTempFile("gridspan-", ".err");
    Process process;
    try (InputStream outIn = Files.newInputStream(out);
        InputStream errIn = Files.newInputStream(err)) {
      try {
        process = command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
      } finally {
        Files.delete(out);
        Files.delete(err);
      }
      boolean ended = process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS);
      if (!ended) {
        Processes.killTree(process.toHandle());
      }
      return new Finished(ended ? process.exitValue() : TOO_SLOW, read(outIn), read(errIn));
    }
  }

  /** A process with exactly this environment, and no input. */
  public static ProcessBuilder builder(List<String> command, Map<String, String> environment)
      throws IOException {
    List<String> words = new ArrayList<>(command);
    Optional<Path> program = new SearchPath(Path.of("/"), environment).find(command.get(0));
    words.set(
        0,
        program
            .orElseThrow(
                () ->
                    new NoSuchFileException(null, null, command.get(0) + " was not found on PATH"))
            .toString());
    ProcessBuilder builder = new ProcessBuilder(words).directory(new File("/"));
    builder.environment().clear();
    builder.environment().putAll(environment);
    return builder.redirectInput(new File("/dev/null"));
  }

  /** The end of what it said about its failure. */
  public String complaint() {
    String text = (err.isBlank() ? out : err).replace('\0', ' ').strip();
    if (status == TOO_SLOW || text.isEmpty()) {
      return status == TOO_SLOW ? "it timed out" : "it exited with status " + status;
    }
    return Clip.end(text, MAX_COMPLAINT_CHARS);
  }

  private static String read(InputStream in) throws IOException {
    return new String(in.readNBytes(MAX_OUTPUT_BYTES), UTF_8);
  }
}
