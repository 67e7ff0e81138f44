package io.gridspan.agents.cli;

import io.gridspan.core.Version;
import io.gridspan.gateway.launch.Run;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The gridspan command. */
@Command(
    name = "gridspan",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Main.VersionLine.class,
    sortOptions = false,
    usageHelpWidth = 100,
    description = "Runs one unmodified MPI program across several clusters.",
    subcommands = {RunCommand.class, KeygenCommand.class})
public final class Main {
  static final int WRONG_CALL = 2;

  /** These need the source tree, so the script that starts this program handles them. */
  private static final String SCRIPT_COMMANDS =
      """
      Commands of a checkout:
        example  Compiles a program from docs/examples and runs it on two local sites.
        test     Runs every test and linter.
        bench    Measures gridspan beside plain Open MPI.\
      """;

  private Main() {}

  public static void main(String[] arguments) {
    if (arguments.length > 0 && arguments[0].equals("run")) {
      Thread warmUp = new Thread(() -> Run.warmUp(System.getenv()), "warm-up");
      warmUp.setDaemon(true);
      warmUp.start();
    }
    int status = commandLine().execute(arguments);
    // A job that ends early may leave the compiler of libgridspan at work.
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    System.exit(status);
  }

  static CommandLine commandLine() {
    CommandLine line = new CommandLine(new Main());
    line.getCommandSpec().usageMessage().footer(SCRIPT_COMMANDS);
    return line.setExpandAtFiles(false)
        .setStopAtPositional(true)
        .setPosixClusteredShortOptionsAllowed(false)
        .setParameterExceptionHandler((error, arguments) -> reportWrongCall(error));
  }

  private static int reportWrongCall(ParameterException error) {
    CommandLine command = error.getCommandLine();
    command.getErr().println("gridspan: " + error.getMessage());
    command.getErr().println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
    return WRONG_CALL;
  }

  static final class VersionLine implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"gridspan " + Version.current()};
    }
  }
}
