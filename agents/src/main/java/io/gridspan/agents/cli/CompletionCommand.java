package io.gridspan.agents.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code gridspan completion}. */
@Command(
    name = "completion",
    description = "Prints a script that completes gridspan's commands in bash and zsh.",
    footer = "Use it as: source <(gridspan completion)")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
final class CompletionCommand implements Runnable {
  @Spec private CommandSpec spec;

  /** The script of a release or a checkout gives these; a site's kit has none of their commands. */
  @Option(names = "--example", hidden = true)
  private List<String> examples = new ArrayList<>();

  @Option(names = "--checkout", hidden = true)
  private boolean checkout;

  @Parameters(
      arity = "0..1",
      paramLabel = "SHELL",
      description = "bash or zsh, which get the same.")
  private String shell = "bash";

  @Override
  public void run() {
    if (!shell.matches("bash|zsh")) {
      throw new CommandLine.ParameterException(
          spec.commandLine(), "there is completion for bash and zsh, but not for '" + shell + "'");
    }
    CommandLine line = Main.commandLine();
    if (!examples.isEmpty()) {
      ScriptCommands.addThoseOfRelease(line, examples);
    }
    if (checkout) {
      ScriptCommands.addThoseOfCheckout(line);
    }
    spec.commandLine().getOut().println(AutoComplete.bash("gridspan", line));
  }
}
