package io.gridspan.agents.cli;

import io.gridspan.agents.client.TraceApi;
import io.gridspan.agents.http.Json;
import io.gridspan.agents.http.PortalClient;
import io.gridspan.agents.http.Refusal;
import io.gridspan.core.api.TraceView;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code gridspan trace search}. */
@Command(name = "search", description = "Lists the portal's traces that have all the words.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
final class TraceSearchCommand extends ClientCommand {
  private static final String ROW = "%7s  %-8s %6s %11s %6s  %s";

  @Parameters(paramLabel = "WORD", description = "In the metadata, the notes or a region's name.")
  private List<String> words = new ArrayList<>();

  @Option(
      names = "--where",
      paramLabel = "KEY=VALUE",
      description = "A whole value, as system=Hawk or format=otf2.")
  private List<String> choices = new ArrayList<>();

  @Option(
      names = "--region",
      paramLabel = "NAME",
      description = "A region's whole name, or its start and a *.")
  private List<String> regions = new ArrayList<>();

  @Option(names = "--ranks", paramLabel = "MIN..MAX", description = "Either end may be left out.")
  private String ranks = "";

  @Option(names = "--seconds", paramLabel = "MIN..MAX", description = "The duration.")
  private String seconds = "";

  @Option(names = "--mpi", paramLabel = "MIN..MAX", description = "The percentage of time in MPI.")
  private String mpi = "";

  @Option(names = "--in", paramLabel = "ID", description = "An experiment, real or virtual.")
  private String experiment = "";

  @Option(
      names = "--sort",
      paramLabel = "COLUMN",
      description =
          "added, name, ranks, seconds, mpi or bytes; falling as in --sort=-added, the default.")
  private String sort = "";

  @Option(
      names = "--limit",
      paramLabel = "COUNT",
      description = "List only so many (default: all).")
  private int limit = Integer.MAX_VALUE;

  @Option(names = "--json", description = "Print an array of objects, each with its \"id\".")
  private boolean json;

  private final StringJoiner query = new StringJoiner("&");

  @Override
  int run() throws IOException {
    if (limit < 1) {
      throw wrongCall("--limit must be at least 1");
    }
    words.forEach(word -> add("q", word));
    choices.forEach(choice -> add("where", choice));
    regions.forEach(region -> add("region", region));
    addRange("Ranks", ranks);
    addRange("Seconds", seconds);
    addRange("Mpi", mpi);
    add("in", experiment);
    add("sort", sort);
    List<TraceView> found;
    try {
      found = new TraceApi(connect()).search(query.toString(), limit);
    } catch (Refusal no) {
      if (no.status() == HttpURLConnection.HTTP_BAD_REQUEST && no.isFromPortal()) {
        throw wrongCall(String.valueOf(no.getMessage()));
      }
      throw no;
    }
    if (json) {
      terminal.print(found.stream().map(Json::write).collect(Collectors.joining(",\n ", "[", "]")));
    } else if (found.isEmpty()) {
      terminal.say("no trace matches");
    } else {
      terminal.print(ROW.formatted("ID", "FORMAT", "RANKS", "SECONDS", "MPI", "NAME"));
      found.forEach(trace -> terminal.print(row(trace)));
    }
    return 0;
  }

  private static String row(TraceView trace) {
    TraceView.Execution figures = trace.execution();
    return figures == null
        ? ROW.formatted(trace.id(), trace.state(), "-", "-", "-", trace.name())
        : ROW.formatted(
            trace.id(),
            figures.format(),
            figures.ranks(),
            String.format(Locale.ROOT, "%.6f", figures.seconds()),
            String.format(Locale.ROOT, "%.1f%%", 100 * figures.mpiShare()),
            trace.name());
  }

  private void addRange(String name, String range) {
    String[] ends = range.split("\\.\\.", 2);
    add("min" + name, ends[0]);
    add("max" + name, ends[ends.length - 1]);
  }

  private void add(String name, String value) {
    query.add(name + "=" + PortalClient.encode(value));
  }
}
