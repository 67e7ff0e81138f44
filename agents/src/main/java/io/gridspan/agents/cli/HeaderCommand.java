package io.gridspan.agents.cli;

import io.gridspan.core.FileErrors;
import io.gridspan.gateway.library.ProgramSources;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code gridspan header}. */
@Command(
    name = "header",
    description = "Writes gridspan.h and its sources, for a program that is built by hand.",
    footer = "Then: mpicc -O2 -I DIR program.c DIR/*.c")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
final class HeaderCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "DIR",
      description = "A folder for these files alone. Those of an earlier call are replaced.")
  private Path folder;

  @Override
  public Integer call() {
    try {
      ProgramSources.writeTo(folder);
      return 0;
    } catch (IOException e) {
      spec.commandLine()
          .getErr()
          .println("gridspan: cannot write into " + folder + ": " + FileErrors.describe(e));
      return 1;
    }
  }
}
