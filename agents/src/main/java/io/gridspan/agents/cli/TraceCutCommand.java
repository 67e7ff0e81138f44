package io.gridspan.agents.cli;

import io.gridspan.core.trace.Ranks;
import io.gridspan.core.trace.Selection;
import io.gridspan.core.trace.Trace;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code gridspan trace cut}. */
@Command(name = "cut", description = "Writes a part of a trace as a trace of the same format.")
final class TraceCutCommand extends LocalTraceCommand {
  @Option(
      names = "--from",
      paramLabel = "S",
      description = "The start, in seconds from the first event (default: 0).")
  private String from = "0";

  @Option(names = "--to", paramLabel = "S", description = "The end (default: the trace's).")
  private @Nullable String to;

  @Option(names = "--ranks", paramLabel = "LIST", description = "Such as 0-3,8 (default: all).")
  private @Nullable String ranks;

  @Mixin private TraceOutput output = new TraceOutput();

  private Selection selection = Selection.EVERYTHING;

  @Override
  public Integer call() {
    try {
      selection =
          new Selection(
              seconds(from),
              to == null ? null : seconds(to),
              ranks == null ? null : Ranks.parse(ranks));
    } catch (IllegalArgumentException e) {
      throw wrongCall(String.valueOf(e.getMessage()));
    }
    return super.call();
  }

  @Override
  void use(Trace trace, Path scratch) throws IOException {
    Ranks chosen = selection.ranks();
    int all = trace.definitions().ranks();
    if (chosen != null && chosen.highest() >= all) {
      throw wrongCall(
          "the trace has no rank "
              + chosen.highest()
              + (all == 0 ? "" : "; its last is " + (all - 1)));
    }
    output.write(trace.format(), scratch, out -> trace.cut(selection, out));
  }

  private BigDecimal seconds(String text) {
    try {
      return new BigDecimal(text.strip());
    } catch (NumberFormatException e) {
      throw wrongCall("'" + text + "' is no number of seconds; write it like 1.5");
    }
  }
}
