package io.gridspan.agents.cli;

import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/**
 * Help and completion for the commands that never reach this program, since the script handles them
 * or passes them to the portal's.
 */
final class ScriptCommands {
  static final String HELP =
      """
      Commands of a release or a checkout:
        up       Starts a portal, its database and two local sites.
        backup   Writes all that a portal has stored to a file.
        restore  Fills a new data folder from such a file.
        example  Compiles a program from docs/examples and runs it on two local sites.
      Commands of a checkout:
        release  Builds an archive that runs without the checkout.
        test     Runs every test and linter.
        bench    Measures gridspan beside plain Open MPI.\
      """;

  private ScriptCommands() {}

  static void addThoseOfRelease(CommandLine line, List<String> examples) {
    line.addSubcommand(
        onData("up")
            .addOption(OptionSpec.builder("--port").type(int.class).build())
            .addOption(OptionSpec.builder("--reset-password").build()));
    line.addSubcommand(onData("backup").addPositional(path()));
    line.addSubcommand(onData("restore").addPositional(path()));
    line.addSubcommand(
        named("example")
            .addPositional(
                PositionalParamSpec.builder().index("0").completionCandidates(examples).build()));
  }

  static void addThoseOfCheckout(CommandLine line) {
    line.addSubcommand(named("release").addPositional(path()));
    line.addSubcommand(named("test"));
    line.addSubcommand(named("bench"));
  }

  private static CommandSpec named(String name) {
    return CommandSpec.create().name(name);
  }

  private static CommandSpec onData(String name) {
    return named(name).addOption(OptionSpec.builder("--data").type(Path.class).build());
  }

  private static PositionalParamSpec path() {
    return PositionalParamSpec.builder().index("0").type(Path.class).build();
  }
}
