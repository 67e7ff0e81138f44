package io.gridspan.agents.cli;

import io.gridspan.agents.http.Json;
import io.gridspan.agents.probe.ProbeFile;
import io.gridspan.core.FileErrors;
import io.gridspan.core.job.Placement;
import io.gridspan.core.job.Sites;
import io.gridspan.core.predict.Prediction;
import io.gridspan.core.predict.Predictor;
import io.gridspan.core.trace.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code gridspan predict}. */
@Command(
    name = "predict",
    description =
        "Says how long a recorded job would take across sites, and where ranks should go.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
final class PredictCommand extends LocalTraceCommand {
  @Option(
      names = "--probe",
      required = true,
      paramLabel = "FILE",
      description = "The JSON that 'gridspan probe' wrote.")
  private Path probe;

  @Option(
      names = "--site",
      required = true,
      paramLabel = "NAME:RANKS",
      description =
          "A site of the probe, and how many of the trace's ranks it gets. Once per site.")
  private List<String> sites;

  @Option(
      names = "--placement",
      paramLabel = "FILE",
      description = "Which ranks each site has. By default the first site has the first ones.")
  private @Nullable Path placement;

  @Option(
      names = "--placement-out",
      paramLabel = "FILE",
      description = "Write the suggested placement, for 'gridspan run --placement'.")
  private @Nullable Path placementOut;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Override
  void use(Trace trace, Path scratch) throws IOException {
    Prediction prediction;
    try {
      Sites all = Sites.parse(sites.toArray(String[]::new));
      Placement given = placement == null ? Placement.inOrder(all) : Placement.read(placement, all);
      Predictor predictor = new Predictor(ProbeFile.read(probe), given);
      prediction = predictor.predict(trace, name(), scratch, Predictor.MAX_OPERATIONS);
    } catch (IllegalArgumentException e) {
      throw wrongCall(String.valueOf(e.getMessage()));
    }
    terminal.print(json ? Json.write(prediction) : PredictionText.of(prediction));
    if (placementOut != null) {
      write(placementOut, prediction.suggested().placement());
    }
  }

  private void write(Path file, String text) throws IOException {
    try {
      if (Files.exists(file) && (Files.isSameFile(file, probe) || isTheTrace(file))) {
        throw new IOException("it is an input of this command");
      }
      Files.writeString(file, text);
    } catch (IOException e) {
      throw new IOException(
          "cannot write the placement " + file + ": " + FileErrors.describe(e), e);
    }
  }

  private boolean isTheTrace(Path file) throws IOException {
    return Files.isSameFile(file, Path.of(name()));
  }
}
