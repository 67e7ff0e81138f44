package io.gridspan.agents.cli;

import picocli.CommandLine.Command;

/** {@code gridspan trace}. */
@Command(
    name = "trace",
    description = "Summarises, cuts and converts traces, and keeps them in a portal.",
    subcommands = {
      TraceSummaryCommand.class,
      TraceCutCommand.class,
      TraceConvertCommand.class,
      TraceRecoverCommand.class,
      TraceUploadCommand.class,
      TraceSearchCommand.class,
      TraceDownloadCommand.class
    })
final class TraceCommand {}
