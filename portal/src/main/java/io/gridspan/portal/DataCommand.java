package io.gridspan.portal;

import io.gridspan.core.FileErrors;
import io.gridspan.core.Folders;
import io.gridspan.portal.settings.Settings;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command on a portal's data folder. */
abstract class DataCommand implements Callable<Integer> {
  static final int WRONG_CALL = 2;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Holds all that is stored (default: ~/.local/share/gridspan/portal).")
  private @Nullable Path data;

  /** Returns the exit status. The message of a failure is for the operator. */
  abstract int run() throws IOException, InterruptedException;

  @Override
  public final Integer call() throws InterruptedException {
    try {
      return run();
    } catch (IOException e) {
      return complain(describe(e), 1);
    }
  }

  final Path data() {
    return Objects.requireNonNullElse(data, Folders.portal(System.getenv())).toAbsolutePath();
  }

  static Settings settings(Path data, int port) throws IOException {
    return Settings.load(data, Path.of(System.getProperty("gridspan.kit")), port, System.getenv());
  }

  static String describe(Throwable error) {
    return error instanceof FileSystemException e
        ? e.getFile() + ": " + FileErrors.describe(e)
        : Objects.requireNonNullElse(error.getMessage(), error.toString());
  }

  static void say(String message) {
    System.err.println("gridspan: " + message);
  }

  static int complain(String message, int status) {
    say(message);
    return status;
  }
}
