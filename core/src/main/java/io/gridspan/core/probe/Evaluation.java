package io.gridspan.core.probe;

import io.gridspan.core.Texts;
import io.gridspan.core.job.Site;
import io.gridspan.core.job.Sites;
import io.gridspan.core.probe.Readings.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns the readings of a probe that has run to its end into its result. */
public final class Evaluation {
  private static final String ALL_SITES = "*";

  private final Sites sites;
  private final Readings readings;

  private Evaluation(Sites sites, Readings readings) {
    this.sites = sites;
    this.readings = readings;
  }

  /** Readings that are incomplete or damaged give a result with a failed hop. */
  public static ProbeResult of(Sites sites, String output, List<Hop> hops, Instant taken) {
    try {
      return new Evaluation(sites, new Readings(output)).result(hops, taken);
    } catch (IllegalArgumentException e) {
      String problem = "the probe's output cannot be read: " + e.getMessage();
      List<Hop> all = new ArrayList<>(hops);
      all.add(Diagnosis.failed("", Hop.JOB, "", problem));
      return ProbeResult.failed(taken, all);
    }
  }

  private ProbeResult result(List<Hop> hops, Instant taken) {
    required("end");
    List<ProbedSite> probed = sites.list().stream().map(this::site).toList();
    List<ProbedPath> paths = paths();
    List<Pattern> patterns = new ArrayList<>();
    List<EffectiveBandwidth> bandwidths = new ArrayList<>();
    int ranks = sites.list().stream().mapToInt(Site::ranks).sum();
    if (sites.count() > 1) {
      addGroup(ALL_SITES, ranks, patterns, bandwidths);
    }
    for (Site site : sites.list()) {
      if (site.ranks() > 1) {
        addGroup(site.name(), site.ranks(), patterns, bandwidths);
      }
    }
    return new ProbeResult(
        ProbeResult.FORMAT,
        ProbeResult.stamp(taken),
        probed,
        hops,
        paths,
        patterns,
        bandwidths,
        sites.list().stream().map(this::spawn).toList(),
        TcpAdvice.windows(probed, paths),
        TcpAdvice.of(probed, paths));
  }

  private ProbedSite site(Site site) {
    String name = site.name();
    int ranks = (int) required("site", name).number(0);
    return new ProbedSite(
        name, ranks, required("host", name).text(), required("mpi", name).text(), tcp(name));
  }

  private @Nullable TcpLimits tcp(String site) {
    Optional<Words> send = readings.last("tcp", site, "wmem");
    Optional<Words> receive = readings.last("tcp", site, "rmem");
    if (send.isEmpty() || receive.isEmpty()) {
      return null;
    }
    return new TcpLimits(
        (long) send.get().number(2),
        (long) receive.get().number(2),
        !setting(site, "window_scaling").text().equals("0"),
        !setting(site, "slow_start_after_idle").text().equals("0"),
        setting(site, "congestion_control").text(),
        setting(site, "allowed_congestion_control").list());
  }

  private Words setting(String site, String name) {
    return readings.last("tcp", site, name).orElse(new Words(List.of()));
  }

  private Spawn spawn(Site site) {
    Words times = required("spawn", site.name());
    return new Spawn(site.name(), site.ranks(), times.number(0), times.number(1));
  }

  /** Those between sites come first. */
  private List<ProbedPath> paths() {
    List<ProbedPath> paths = new ArrayList<>();
    for (int one = 0; one < sites.count(); one++) {
      for (int other = one + 1; other < sites.count(); other++) {
        paths.add(path(sites.name(one), sites.name(other)));
      }
    }
    sites.list().stream()
        .filter(site -> site.ranks() > 1)
        .forEach(site -> paths.add(path(site.name(), site.name())));
    return paths;
  }

  private ProbedPath path(String from, String to) {
    List<Words> streams = new ArrayList<>(readings.all("stream", from, to));
    if (!from.equals(to)) {
      streams.addAll(readings.all("stream", to, from));
    }
    Texts.require(streams.size() == 2, "it lacks the streams between " + from + " and " + to);
    double rate = 2 / (1 / streams.get(0).number(0) + 1 / streams.get(1).number(0));
    List<Point> curve = readings.points("point", from, to);
    return new ProbedPath(
        from, to, Fitting.of(curve, readings.points("work", from, to), rate), curve);
  }

  private void addGroup(
      String group, int ranks, List<Pattern> patterns, List<EffectiveBandwidth> bandwidths) {
    String site = group.equals(ALL_SITES) ? "" : group;
    for (String name : names("lap", group)) {
      patterns.add(new Pattern(site, name, ranks, readings.points("lap", group, name)));
    }
    Swaps swaps = new Swaps(ranks, swaps(group, "ring"), swaps(group, "random"));
    bandwidths.add(swaps.average(site, readings.has("complete", group)));
  }

  private List<List<Point>> swaps(String group, String kind) {
    return names("swap", group).stream()
        .filter(name -> name.startsWith(kind))
        .map(name -> readings.points("swap", group, name))
        .toList();
  }

  private List<String> names(String kind, String group) {
    return readings.all(kind, group).stream().map(line -> line.word(0)).distinct().toList();
  }

  private Words required(String... start) {
    return readings
        .last(start)
        .orElseThrow(
            () -> new IllegalArgumentException("it lacks '" + String.join(" ", start) + "'"));
  }
}
