package io.gridspan.gateway.library;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A site's {@code mpicc}. */
final class MpiCompiler {
  private static final int QUOTED_LINES = 20;

  private final List<String> command;
  private final Map<String, String> environment;

  MpiCompiler(List<String> command, Map<String, String> environment) {
    this.command = List.copyOf(command);
    this.environment = Map.copyOf(environment);
  }

  /** The words that the wrapper adds to a compiler's; none for a wrapper that does not tell. */
  List<String> shownWords(Path directory) throws IOException {
    ToolRun shown = execute(directory, List.of("-show"));
    return shown.status() == 0 ? List.of(shown.output().strip().split("\\s+", -1)) : List.of();
  }

  /** Runs the compiler and returns what it printed; {@code purpose} completes "could not". */
  String run(Path directory, List<String> arguments, String purpose) throws IOException {
    ToolRun outcome = execute(directory, arguments);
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

  private ToolRun execute(Path directory, List<String> arguments) throws IOException {
    List<String> line = new ArrayList<>(command);
    if (line.get(0).contains("/")) {
      line.set(0, Path.of(line.get(0)).toAbsolutePath().toString());
    }
    line.addAll(arguments);
    return ToolRun.of("the MPI compiler " + command.get(0), line, directory, environment);
  }
}
