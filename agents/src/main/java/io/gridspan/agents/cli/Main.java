package io.gridspan.agents.cli;

import io.gridspan.agents.client.JobApi;
import io.gridspan.core.Daemons;
import io.gridspan.core.Version;
import io.gridspan.gateway.launch.Run;
import java.util.List;
import java.util.Optional;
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
    description = "Runs one unmodified MPI program across several clusters.")
public final class Main {
  static final int WRONG_CALL = 2;

  /** In the order of the help. */
  private static final List<Class<?>> COMMANDS =
      List.of(
          RunCommand.class,
          ProbeCommand.class,
          KeygenCommand.class,
          HeaderCommand.class,
          RelayCommand.class,
          AgentCommand.class,
          WorkerCommand.class,
          SubmitCommand.class,
          InviteCommand.class,
          JoinCommand.class,
          LeaveCommand.class,
          StatusCommand.class,
          LogsCommand.class,
          CancelCommand.class,
          DownloadCommand.class,
          TraceCommand.class,
          PredictCommand.class,
          CompilePortableCommand.class,
          DoctorCommand.class,
          CompletionCommand.class);

  private Main() {}

  public static void main(String[] given) {
    String[] arguments = List.of(given).equals(List.of(Sentry.COMMAND)) ? Sentry.awake() : given;
    String name = arguments.length == 0 ? "" : arguments[0];
    if (name.equals("run")) {
      warmUp(() -> Run.warmUp(System.getenv()));
    } else if (ClientCommand.class.isAssignableFrom(named(name).orElse(Main.class))) {
      warmUp(JobApi::warmUp);
    }
    int status = commandLine(name).execute(arguments);
    // A job that ends early may leave the compiler of libgridspan at work.
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    System.exit(status);
  }

  static CommandLine commandLine() {
    return commandLine("");
  }

  /**
   * Knows only the named command, if there is one, since reading the others' options takes time.
   */
  private static CommandLine commandLine(String name) {
    CommandLine line = new CommandLine(new Main());
    for (Class<?> command : named(name).map(List::<Class<?>>of).orElse(COMMANDS)) {
      // What follows the program of a run is the program's.
      line.addSubcommand(new CommandLine(command).setStopAtPositional(command == RunCommand.class));
    }
    line.getCommandSpec().usageMessage().footer(ScriptCommands.HELP);
    return line.setExpandAtFiles(false)
        .setPosixClusteredShortOptionsAllowed(false)
        .setParameterExceptionHandler((error, arguments) -> reportWrongCall(error));
  }

  private static Optional<Class<?>> named(String name) {
    return COMMANDS.stream()
        .filter(
            command -> command.getSimpleName().equalsIgnoreCase(name.replace("-", "") + "Command"))
        .findAny();
  }

  /** Has another core load what a command needs, while this one reads its options. */
  private static void warmUp(Runnable loading) {
    Daemons.start("warm-up", loading);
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
