package io.gridspan.portal;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;

/** The commands of gridspan that work on a portal's data folder. */
@Command(
    name = "gridspan",
    subcommands = {UpCommand.class, BackupCommand.class, RestoreCommand.class})
public final class PortalMain {
  private PortalMain() {}

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new PortalMain())
            .setExpandAtFiles(false)
            .setParameterExceptionHandler((error, unused) -> reportWrongCall(error))
            .execute(arguments));
  }

  private static int reportWrongCall(ParameterException error) {
    String command = error.getCommandLine().getCommandSpec().qualifiedName();
    return DataCommand.complain(
        error.getMessage() + "; try '" + command + " --help'", DataCommand.WRONG_CALL);
  }
}
