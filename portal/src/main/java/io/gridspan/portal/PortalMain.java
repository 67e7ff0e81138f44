package io.gridspan.portal;

import io.gridspan.core.Version;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The commands of gridspan that work on a portal's data folder. */
@Command(
    name = "gridspan",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = PortalMain.VersionLine.class,
    usageHelpWidth = 100,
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
    DataCommand.say(String.valueOf(error.getMessage()));
    System.err.println("See '" + command + " --help'.");
    return DataCommand.WRONG_CALL;
  }

  static final class VersionLine implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"gridspan " + Version.current()};
    }
  }
}
