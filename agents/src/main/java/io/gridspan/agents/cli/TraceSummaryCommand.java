package io.gridspan.agents.cli;

import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.index.Summary;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;

/** {@code gridspan trace summary}. */
@Command(
    name = "summary",
    description = "Counts a trace's calls and messages, and times its regions.")
final class TraceSummaryCommand extends LocalTraceCommand {
  private static final int REGIONS_SHOWN = 20;

  @Option(names = "--json", description = "Print JSON, with every region.")
  private boolean json;

  @Override
  void use(Trace trace, Path scratch) throws IOException {
    Summary summary = Summary.of(trace);
    terminal.print(json ? json(summary) : text(summary));
  }

  private static String json(Summary summary) {
    StringWriter text = new StringWriter();
    // The terminal would replace the control characters that JSON allows beyond ASCII.
    JsonFactory factory = JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
    try (JsonGenerator out = factory.createGenerator(ObjectWriteContext.empty(), text)) {
      out.writeStartObject()
          .writeStringProperty("format", summary.format().word())
          .writeNumberProperty("ranks", summary.ranks())
          .writeNumberProperty("locations", summary.locations())
          .writeNumberProperty("events", summary.events())
          .writeNumberProperty("calls", summary.calls())
          .writeNumberProperty("messages", summary.messages())
          .writeNumberProperty("message_bytes", summary.messageBytes())
          .writeNumberProperty("duration_seconds", summary.seconds())
          .writeArrayPropertyStart("regions");
      for (Summary.RegionTotal region : summary.regions()) {
        out.writeStartObject()
            .writeStringProperty("name", region.name())
            .writeNumberProperty("calls", region.calls())
            .writeNumberProperty("inclusive_seconds", region.inclusiveSeconds())
            .writeEndObject();
      }
      out.writeEndArray().writeEndObject();
    }
    return text.toString().replace("\u007f", "\\u007f");
  }

  private static String text(Summary summary) {
    StringBuilder text =
        new StringBuilder(
            String.format(
                Locale.ROOT,
                """
                Format     %s
                Duration   %.6f s
                Ranks      %,d
                Timelines  %,d with calls
                Events     %,d
                Calls      %,d
                Messages   %,d with %,d bytes

                     Inclusive s           Calls  Region\
                """,
                summary.format().title(),
                summary.seconds(),
                summary.ranks(),
                summary.locations(),
                summary.events(),
                summary.calls(),
                summary.messages(),
                summary.messageBytes()));
    for (Summary.RegionTotal region : summary.regions().stream().limit(REGIONS_SHOWN).toList()) {
      text.append(
          String.format(
              Locale.ROOT,
              "%n%16.6f %,15d  %s",
              region.inclusiveSeconds(),
              region.calls(),
              region.name().replace('\n', ' ')));
    }
    int more = summary.regions().size() - REGIONS_SHOWN;
    return more > 0 ? text + "\nand " + more + " more, which --json lists" : text.toString();
  }
}
