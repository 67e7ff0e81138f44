package io.gridspan.agents.cli;

import io.gridspan.core.job.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A shell that sleeps beside {@code gridspan run --as}, and is killed when that exits. If it is
 * left behind, it runs the same command once more, only to tell the other sites that this one has
 * died.
 */
final class Sentry {
  /** Of gridspan, and with two dashes the option of {@code run} that this stands for. */
  static final String COMMAND = "obituary";

  /** The arguments travel here, so that nobody takes the shell for a process of the job. */
  private static final String ARGUMENTS = "GRIDSPAN_OBITUARY";

  private static final String SCRIPT = "read -r nothing; exec \"$0\" " + COMMAND;

  /** In case the key file, for one, was a pipe that nobody writes to again. */
  private static final int DEADLINE_SECONDS = 20;

  /** Its input must stay open for as long as this process lives. */
  @SuppressWarnings("UnusedVariable")
  private static @Nullable Process shell;

  private Sentry() {}

  static void post(List<String> runArguments) {
    String kit = System.getProperty("gridspan.kit");
    if (kit == null) {
      return;
    }
    ProcessBuilder builder =
        new ProcessBuilder("setsid", "sh", "-c", SCRIPT, Path.of(kit, "gridspan").toString())
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().put(ARGUMENTS, Words.join(runArguments));
    try {
      shell = builder.start();
    } catch (IOException e) {
      // The other sites will then wait out --silence, as they do when the whole host dies.
    }
  }

  /** In the process that the shell has started: the command line to go on with. */
  static String[] awake() {
    CompletableFuture.delayedExecutor(DEADLINE_SECONDS, TimeUnit.SECONDS)
        .execute(() -> Runtime.getRuntime().halt(1));
    List<String> arguments = new ArrayList<>(List.of("run", "--" + COMMAND));
    arguments.addAll(Words.split(System.getenv().getOrDefault(ARGUMENTS, "")));
    return arguments.toArray(new String[0]);
  }
}
