package io.gridspan.core.predict;

import io.gridspan.core.Texts;
import io.gridspan.core.job.Placement;
import io.gridspan.core.job.Site;
import io.gridspan.core.job.Sites;
import io.gridspan.core.predict.Prediction.Forecast;
import io.gridspan.core.predict.replay.Grid;
import io.gridspan.core.predict.replay.LinkLoad;
import io.gridspan.core.predict.replay.Replay;
import io.gridspan.core.predict.script.Doubt;
import io.gridspan.core.predict.script.Script;
import io.gridspan.core.probe.ProbeResult;
import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.spill.Spill;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Predicts for one grid and placement. Sites that do not fit the probe or the trace are an {@link
 * IllegalArgumentException}, and a trace that cannot be replayed is an {@link IOException}.
 */
public final class Predictor {
  public static final int MAX_OPERATIONS = 200_000_000;

  /** Times that differ by less than this share are the same. */
  private static final double ROUNDING = 1e-9;

  private final Grid grid;
  private final Placement given;
  private final Sites sites;

  private record Trial(Placement placement, Replay replay) {
    boolean beats(Trial other) {
      double margin = other.replay.seconds() * ROUNDING;
      double saved = other.replay.seconds() - replay.seconds();
      return saved > margin
          || (saved >= -margin && replay.bytesAcross() < other.replay.bytesAcross());
    }
  }

  public Predictor(ProbeResult probe, Placement given) {
    this.given = given;
    sites = given.sites();
    grid = new Grid(probe, sites);
  }

  /**
   * Reads the trace once, and replays it up to five times.
   *
   * @param name what messages call the trace
   * @param maxOperations of sends, receives and collective calls together
   */
  public Prediction predict(Trace trace, String name, Path scratch, int maxOperations)
      throws IOException {
    try (Spill spill = new Spill(scratch)) {
      Script script = new Script(trace, name, spill, maxOperations);
      Texts.require(
          script.ranks() == sites.totalRanks(),
          "the trace has %d ranks, and the sites have %d; share the trace's ranks among the sites"
              .formatted(script.ranks(), sites.totalRanks()));
      Trial expected = attempt(script, given);
      Trial suggested = suggest(script, expected);
      double oneSite = Replay.atOneSite(script, grid, sites).seconds();
      double work = expected.replay.workSeconds();
      Site largest = sites.list().stream().max(Comparator.comparingInt(Site::ranks)).orElseThrow();
      Script.Lifetime lifetime = script.lifetime();
      return new Prediction(
          script.ranks(),
          script.seconds(Math.max(0, lifetime.end() - lifetime.begin())),
          oneSite,
          work,
          largest.name(),
          work / largest.ranks(),
          forecast(expected, oneSite),
          forecast(suggested, oneSite),
          notes(script, expected.replay));
    }
  }

  /** The cheapest cut need not be the fastest job, so each candidate is replayed. */
  private Trial suggest(Script script, Trial expected) throws IOException {
    Set<Placement> candidates = new LinkedHashSet<>(List.of(Placement.inOrder(sites)));
    if (script.traffic().isComplete()) {
      for (boolean countsLatency : List.of(false, true)) {
        Graph graph = new Graph(script.traffic(), script.ranks(), grid, countsLatency);
        candidates.add(new Partitioner(graph, sites).improve(given));
      }
    }
    candidates.remove(given);
    Trial best = expected;
    for (Placement candidate : candidates) {
      Trial trial = attempt(script, candidate);
      best = trial.beats(best) ? trial : best;
    }
    return best;
  }

  private Trial attempt(Script script, Placement placement) throws IOException {
    return new Trial(placement, Replay.of(script, grid, placement));
  }

  private Forecast forecast(Trial trial, double oneSiteSeconds) {
    Replay replay = trial.replay;
    double seconds = replay.seconds();
    return new Forecast(
        trial.placement.format(),
        seconds,
        seconds == 0 ? 1 : Math.min(1, replay.workSeconds() / sites.totalRanks() / seconds),
        seconds == 0 ? 0 : Math.max(0, 1 - oneSiteSeconds / seconds),
        replay.links().stream().mapToLong(LinkLoad::messages).sum(),
        (long) replay.bytesAcross(),
        replay.links());
  }

  private static List<String> notes(Script script, Replay replay) {
    List<String> notes = new ArrayList<>();
    script.doubts().forEach((doubt, count) -> notes.add(doubt.note(count)));
    if (replay.skippedWaits() > 0) {
      notes.add(Doubt.OUT_OF_ORDER.note(replay.skippedWaits()));
    }
    if (script.wasRecordedAcrossSites()) {
      notes.add("The trace is of several sites, so its time on their links was taken out first.");
    }
    if (!script.traffic().isComplete()) {
      notes.add("Too many pairs of ranks exchange messages to seek a better placement.");
    }
    if (replay.bytesAcross() > 0) {
      notes.add("A trace holds no data, so compression is left out; it can only save time.");
    }
    return notes;
  }
}
