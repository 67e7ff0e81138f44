package io.gridspan.agents.cli;

import io.gridspan.core.FileErrors;
import io.gridspan.gateway.archive.TraceFolder;
import io.gridspan.gateway.launch.Console;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code gridspan trace recover}. */
@Command(
    name = "recover",
    description = "Makes DIR/traces.otf2 from what a killed 'run --trace DIR' had recorded.")
@SuppressWarnings("NullAway.Init") // Picocli fills the field in.
final class TraceRecoverCommand implements Callable<Integer> {
  @Parameters(paramLabel = "DIR", description = "The folder that holds traces.records.")
  private Path folder;

  @Override
  public Integer call() {
    Console console = Console.standard();
    try {
      TraceFolder.recover(folder, console::say);
      return 0;
    } catch (IOException e) {
      console.say("cannot recover a trace in " + folder + ": " + FileErrors.describe(e));
      return 1;
    }
  }
}
