package io.gridspan.agents.cli;

import static io.gridspan.core.Texts.require;

import picocli.CommandLine.Option;

/** The option that {@code run} and {@code submit} have about compression. */
final class CompressOption {
  @Option(
      names = "--compress",
      paramLabel = "auto|off",
      description = "By default, data is compressed when that gets it across sooner.")
  private String choice = "auto";

  /** An IllegalArgumentException means a wrong call. */
  boolean isOn() {
    require(choice.matches("auto|off"), "--compress must be auto or off, not '" + choice + "'");
    return choice.equals("auto");
  }
}
