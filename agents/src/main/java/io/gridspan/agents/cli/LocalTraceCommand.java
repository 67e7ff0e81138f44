package io.gridspan.agents.cli;

import io.gridspan.agents.client.Terminal;
import io.gridspan.core.FileErrors;
import io.gridspan.core.FileTrees;
import io.gridspan.core.trace.Progress;
import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.files.Traces;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** A command that reads one trace on this machine. */
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
abstract class LocalTraceCommand implements Callable<Integer> {
  final Terminal terminal =
      new Terminal(
          new FileOutputStream(FileDescriptor.out), new FileOutputStream(FileDescriptor.err));

  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "PATH",
      description = "OTF2, Chrome JSON or Pajé: a file, a folder or an archive.")
  private Path path;

  abstract void use(Trace trace, Path scratch) throws IOException;

  @Override
  public Integer call() {
    try {
      Path scratch = makeScratch();
      try (Trace trace = Traces.open(path, path.toString(), scratch, Progress.IGNORED)) {
        use(trace, scratch);
        String warning = trace.definitions().properties().get("warning");
        if (warning != null) {
          terminal.say(path + ": " + warning);
        }
      }
      return 0;
    } catch (FileSystemException e) {
      terminal.say(e.getFile() + ": " + FileErrors.describe(e));
    } catch (IOException | Terminal.Closed e) {
      terminal.say(String.valueOf(e.getMessage()));
    } catch (OutOfMemoryError e) {
      terminal.say(path + " needs more memory; try GRIDSPAN_JAVA_OPTIONS=-Xmx4g");
    }
    return 1;
  }

  /** The trace as the user wrote it. */
  String name() {
    return path.toString();
  }

  ParameterException wrongCall(String message) {
    return new ParameterException(spec.commandLine(), message);
  }

  /** It is removed at the exit, also after Ctrl-C. */
  private static Path makeScratch() throws IOException {
    String chosen = System.getenv().getOrDefault("TMPDIR", "");
    Path scratch =
        Files.createTempDirectory(
            Path.of(chosen.isEmpty() ? System.getProperty("java.io.tmpdir") : chosen), "gridspan");
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  try {
                    FileTrees.delete(scratch);
                  } catch (IOException stillInUse) {
                    // The system clears its temporary folder in time.
                  }
                }));
    return scratch;
  }
}
