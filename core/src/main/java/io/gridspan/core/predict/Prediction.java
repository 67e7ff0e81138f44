package io.gridspan.core.predict;

import io.gridspan.core.predict.replay.LinkLoad;
import java.util.List;

/**
 * How a recorded job would go across sites. Times run from the end of MPI_Init to the start of
 * MPI_Finalize. The records are also the JSON format.
 *
 * @param oneSiteSeconds with all ranks at one site
 * @param workSeconds what all ranks together spend outside waits for messages and collectives
 * @param largestSiteSeconds the least that the largest site could take alone: the work, shared
 *     evenly by its ranks
 * @param expected with the placement that was asked for
 * @param suggested with the best one found, which may be the same
 * @param notes what the replay could not model
 */
public record Prediction(
    int ranks,
    double recordedSeconds,
    double oneSiteSeconds,
    double workSeconds,
    String largestSite,
    double largestSiteSeconds,
    Forecast expected,
    Forecast suggested,
    List<String> notes) {

  /**
   * The job with one placement.
   *
   * @param placement as the text of its file
   * @param efficiency the share of the ranks' time that is work
   * @param wideAreaShare the share of the time that one site would not have taken
   * @param messages that cross a link
   * @param bytes likewise
   */
  public record Forecast(
      String placement,
      double seconds,
      double efficiency,
      double wideAreaShare,
      long messages,
      long bytes,
      List<LinkLoad> links) {}

  public boolean suggestsAnother() {
    return !suggested.placement().equals(expected.placement());
  }
}
