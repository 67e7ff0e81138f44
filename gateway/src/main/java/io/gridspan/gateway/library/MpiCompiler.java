package io.gridspan.gateway.library;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A site's {@code mpicc}. */
final class MpiCompiler {
  private static final int QUOTED_LINES = 20;

  private final List<String> command;
  private final Map<String, String> environment;

  private record Outcome(int status, String output) {}

  MpiCompiler(List<String> command, Map<String, String> environment) {
    this.command = List.copyOf(command);
    this.environment = Map.copyOf(environment);
  }

  /** The words that the wrapper adds to a compiler's; none for a wrapper that does not tell. */
  List<String> shownWords(Path directory) throws IOException {
    Outcome shown = execute(directory, List.of("-show"));
    return shown.status() == 0 ? List.of(shown.output().strip().split("\\s+", -1)) : List.of();
  }

  /** Runs the compiler and returns what it printed; {@code purpose} completes "could not". */
  String run(Path directory, List<String> arguments, String purpose) throws IOException {
    Outcome outcome = execute(directory, arguments);
    if (outcome.status() != 0) {
      throw new IOException(
          String.join(" ", command)
              + " could not "
              + purpose
              + "; check that a C compiler and this MPI's headers are installed. It said:\n"
              + outcome.output().lines().limit(QUOTED_LINES).collect(joining("\n")));
    }
    return outcome.output();
  }

  private Outcome execute(Path directory, List<String> arguments) throws IOException {
    List<String> line = new ArrayList<>(command);
    if (line.get(0).contains("/")) {
      line.set(0, Path.of(line.get(0)).toAbsolutePath().toString());
    }
    line.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(line).directory(directory.toFile());
    builder.environment().clear();
    builder.environment().putAll(environment);
    Process process;
    try {
      process = builder.redirectErrorStream(true).start();
    } catch (IOException e) {
      throw new IOException("cannot start the MPI compiler " + command.get(0), e);
    }
    try {
      process.getOutputStream().close();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      return new Outcome(process.waitFor(), output);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while " + command.get(0) + " ran");
    } finally {
      process.destroy();
    }
  }
}
