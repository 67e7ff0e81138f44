package io.gridspan.core.probe;

import io.gridspan.core.Texts;
import io.gridspan.core.job.Sites;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/**
 * All that one probe has found. If a hop failed, it holds no measurements.
 *
 * @param format {@link #FORMAT}; fields may be added without raising it
 * @param taken when, as in 2030-01-31T12:00:00Z
 * @param paths one for every two sites, and one within each site that had two ranks or more
 */
public record ProbeResult(
    int format,
    String taken,
    List<ProbedSite> sites,
    List<Hop> hops,
    List<ProbedPath> paths,
    List<Pattern> patterns,
    List<EffectiveBandwidth> effectiveBandwidths,
    List<Spawn> spawns,
    List<TcpWindow> tcpWindows,
    List<String> advice) {
  public static final int FORMAT = 1;

  /** Of the JSON. The curves of 64 sites take about a tenth of it. */
  public static final int MAX_BYTES = 64 << 20;

  private static final int MAX_ENTRIES = 8 * Sites.MAX_SITES * Sites.MAX_SITES;

  public ProbeResult {
    Texts.require(format != 0, "it has no \"format\", so it is not the result of a probe");
    Texts.require(
        format == FORMAT, "it has format " + format + ", and this gridspan reads format " + FORMAT);
    taken = Texts.line(taken, "taken", 40);
    sites = Texts.list(sites, "sites", Sites.MAX_SITES);
    hops = Texts.list(hops, "hops", MAX_ENTRIES);
    paths = Texts.list(paths, "paths", MAX_ENTRIES);
    patterns = Texts.list(patterns, "patterns", MAX_ENTRIES);
    effectiveBandwidths = Texts.list(effectiveBandwidths, "effectiveBandwidths", MAX_ENTRIES);
    spawns = Texts.list(spawns, "spawns", Sites.MAX_SITES);
    tcpWindows = Texts.list(tcpWindows, "tcpWindows", MAX_ENTRIES);
    advice = Texts.list(advice, "advice", MAX_ENTRIES);
  }

  /** A result that holds no more than a model of the network needs. */
  public static ProbeResult of(List<ProbedSite> sites, List<ProbedPath> paths) {
    return new ProbeResult(
        FORMAT, "", sites, List.of(), paths, List.of(), List.of(), List.of(), List.of(), List.of());
  }

  /** The result of a probe that has found a fault, which is among the hops. */
  public static ProbeResult failed(Instant taken, List<Hop> hops) {
    return new ProbeResult(
        FORMAT,
        stamp(taken),
        List.of(),
        hops,
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of());
  }

  static String stamp(Instant taken) {
    return taken.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  /** Between two sites in either order, or within one if both names are the same. */
  public Optional<ProbedPath> path(String one, String other) {
    return paths.stream().filter(path -> path.joins(one, other)).findFirst();
  }

  public Optional<Hop> failedHop() {
    return hops.stream().filter(hop -> !hop.ok()).findFirst();
  }
}
