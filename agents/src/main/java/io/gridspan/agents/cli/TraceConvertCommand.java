package io.gridspan.agents.cli;

import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.files.Traces;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code gridspan trace convert}. */
@Command(name = "convert", description = "Writes a trace's calls and messages in another format.")
final class TraceConvertCommand extends LocalTraceCommand {
  @Mixin private TraceOutput output = new TraceOutput();

  private Format format = Format.CHROME;

  @Option(
      names = "--to",
      required = true,
      paramLabel = "FORMAT",
      description = "chrome, otf2 or paje.")
  void choose(String word) {
    try {
      format = Format.named(word);
    } catch (IllegalArgumentException e) {
      throw wrongCall(String.valueOf(e.getMessage()));
    }
  }

  @Override
  void use(Trace trace, Path scratch) throws IOException {
    output.write(format, scratch, out -> Traces.convert(trace, format, out));
  }
}
