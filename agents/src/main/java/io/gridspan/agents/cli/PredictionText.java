package io.gridspan.agents.cli;

import io.gridspan.core.predict.Prediction;
import io.gridspan.core.predict.Prediction.Forecast;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** A prediction for people to read. */
final class PredictionText {
  private final StringBuilder text = new StringBuilder();
  private final List<Forecast> columns;

  private PredictionText(Prediction prediction) {
    columns =
        prediction.suggestsAnother()
            ? List.of(prediction.expected(), prediction.suggested())
            : List.of(prediction.expected());
  }

  static String of(Prediction prediction) {
    return new PredictionText(prediction).write(prediction);
  }

  private String write(Prediction prediction) {
    if (prediction.suggestsAnother()) {
      row("", forecast -> forecast.equals(prediction.expected()) ? "As placed" : "Suggested");
    }
    row("Expected time", forecast -> seconds(forecast.seconds()));
    row("Efficiency", forecast -> percent(forecast.efficiency()));
    row("Lost to the wide area", forecast -> percent(forecast.wideAreaShare()));
    row(
        "Messages across sites",
        forecast -> String.format(Locale.ROOT, "%,d", forecast.messages()));
    row("Bytes across sites", forecast -> String.format(Locale.ROOT, "%,d", forecast.bytes()));
    text.append(
        "\nThe recording took %s, from MPI_Init to MPI_Finalize. All %d ranks at one site would take %s.\n"
            .formatted(
                seconds(prediction.recordedSeconds()),
                prediction.ranks(),
                seconds(prediction.oneSiteSeconds())));
    text.append(
        "Site %s alone would need at least %s for the same work.\n"
            .formatted(prediction.largestSite(), seconds(prediction.largestSiteSeconds())));
    text.append(
        prediction.suggestsAnother()
            ? "\nSuggested placement, which --placement-out writes:\n"
            : "\nNo better placement was found than this:\n");
    text.append(prediction.suggested().placement().indent(2));
    if (!prediction.notes().isEmpty()) {
      text.append("\nNot modelled:\n").append(String.join("\n", prediction.notes()).indent(2));
    }
    return text.toString().stripTrailing();
  }

  private void row(String title, Function<Forecast, String> cell) {
    text.append("%-22s".formatted(title));
    columns.forEach(forecast -> text.append(" %16s".formatted(cell.apply(forecast))));
    text.append('\n');
  }

  private static String seconds(double seconds) {
    return String.format(Locale.ROOT, seconds < 0.1 ? "%.6f s" : "%,.3f s", seconds);
  }

  private static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }
}
