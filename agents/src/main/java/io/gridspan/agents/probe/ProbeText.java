package io.gridspan.agents.probe;

import io.gridspan.core.probe.EffectiveBandwidth;
import io.gridspan.core.probe.Fit;
import io.gridspan.core.probe.Pattern;
import io.gridspan.core.probe.Point;
import io.gridspan.core.probe.ProbeResult;
import io.gridspan.core.probe.ProbedPath;
import io.gridspan.core.probe.ProbedSite;
import io.gridspan.core.probe.TcpLimits;
import io.gridspan.core.probe.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A probe's result as tables for a terminal. */
public final class ProbeText {
  private static final String NONE = "-";

  private final ProbeResult result;
  private final StringBuilder text = new StringBuilder();

  private ProbeText(ProbeResult result) {
    this.result = result;
  }

  public static String of(ProbeResult result) {
    ProbeText page = new ProbeText(result);
    page.addHops();
    page.addPaths();
    page.addPatterns();
    page.addBandwidths();
    page.addSpawns();
    page.addTcp();
    return page.text.toString().stripTrailing() + "\n";
  }

  private void addHops() {
    table(
        "Hops",
        List.of("state", "hop", "found"),
        result.hops().stream()
            .map(
                hop ->
                    List.of(
                        hop.ok() ? "ok" : "FAILED",
                        hop.title(),
                        hop.detail().lines().findFirst().orElse(""))));
  }

  private void addPaths() {
    table(
        "Paths: one way takes latency + bytes * per byte; the ranks' processors work for a part of it",
        List.of(
            "path", "latency", "per byte", "processor per message", "per byte", "streaming", ""),
        result.paths().stream().map(ProbeText::fitRow));
    table(
        "Ping-pong: one way, at some of the sizes",
        List.of("path", "size", "time", "rate"),
        result.paths().stream().flatMap(ProbeText::curveRows));
  }

  /** One byte, and from the largest size down to 1 KiB in steps of 16. */
  private static Stream<List<String>> curveRows(ProbedPath path) {
    List<Point> shown = new ArrayList<>();
    for (int i = path.curve().size() - 1; i >= 0; i--) {
      Point point = path.curve().get(i);
      boolean apart = shown.isEmpty() || 16 * point.bytes() <= shown.get(0).bytes();
      if (i == 0 || (apart && point.bytes() >= 1024 && Long.bitCount(point.bytes()) == 1)) {
        shown.add(0, point);
      }
    }
    return shown.stream()
        .filter(point -> point.seconds() > 0)
        .map(
            point ->
                List.of(
                    title(path),
                    size(point.bytes()),
                    Units.seconds(point.seconds()),
                    Units.rate(point.bytes() / point.seconds())));
  }

  private static List<String> fitRow(ProbedPath path) {
    Fit fit = path.fit();
    return List.of(
        title(path),
        Units.seconds(fit.latencySeconds()),
        Units.seconds(fit.secondsPerByte()),
        Units.seconds(fit.processorSecondsPerMessage()),
        Units.seconds(fit.processorSecondsPerByte()),
        Units.rate(fit.streamBytesPerSecond()),
        "(" + Units.bitRate(fit.streamBytesPerSecond()) + ")");
  }

  private void addPatterns() {
    List<Long> sizes = Pattern.sizesOf(result.patterns());
    table(
        "Patterns: one lap, by size",
        joined(List.of("ranks", "pattern"), sizes.stream().map(ProbeText::size)),
        result.patterns().stream()
            .map(
                pattern ->
                    joined(
                        List.of(group(pattern.site(), pattern.ranks()), pattern.name()),
                        times(pattern.laps(), sizes))));
  }

  private void addBandwidths() {
    table(
        "Effective bandwidth",
        List.of(
            "ranks", "b_eff", "per rank", "rings", "random", "largest size", "at that size", ""),
        result.effectiveBandwidths().stream().map(ProbeText::bandwidthRow));
  }

  private static List<String> bandwidthRow(EffectiveBandwidth all) {
    return List.of(
        group(all.site(), all.ranks()),
        Units.rate(all.bytesPerSecond()),
        Units.rate(all.bytesPerSecond() / all.ranks()),
        Units.rate(all.ringsBytesPerSecond()),
        Units.rate(all.randomBytesPerSecond()),
        size(all.largestBytes()),
        Units.rate(all.bytesPerSecondAtLargest()),
        all.complete() ? "" : "(shortened)");
  }

  private void addSpawns() {
    table(
        "Spawn: the launcher's run with ranks that do nothing, as MPI_Comm_spawn does not cross sites",
        List.of("ranks", "launcher", "in MPI_Init"),
        result.spawns().stream()
            .map(
                spawn ->
                    List.of(
                        group(spawn.site(), spawn.ranks()),
                        Units.seconds(spawn.launchSeconds()),
                        Units.seconds(spawn.initSeconds()))));
  }

  private void addTcp() {
    table(
        "TCP limits of the kernels",
        List.of("site", "tcp_wmem", "tcp_rmem", "congestion control", "allowed"),
        result.sites().stream().map(ProbeText::tcpRow));
    table(
        "TCP windows",
        List.of(
            "direction", "bandwidth-delay product", "one connection holds", "connections needed"),
        result.tcpWindows().stream()
            .map(
                window ->
                    List.of(
                        window.from() + " to " + window.to(),
                        Units.bytes((double) window.productBytes()),
                        Units.bytes((double) window.connectionBytes()),
                        Long.toString(window.connections()))));
    if (!result.tcpWindows().isEmpty() || !result.advice().isEmpty()) {
      text.append("Advice\n");
      List<String> advice =
          result.advice().isEmpty()
              ? List.of("The kernels' TCP limits are enough for these paths.")
              : result.advice();
      for (String finding : advice) {
        text.append("  ").append(finding.replace(". ", ".\n    ")).append('\n');
      }
    }
  }

  private static List<String> tcpRow(ProbedSite site) {
    TcpLimits tcp = site.tcp();
    return tcp == null
        ? List.of(site.name(), NONE, NONE, NONE, NONE)
        : List.of(
            site.name(),
            Long.toString(tcp.sendBufferBytes()),
            Long.toString(tcp.receiveBufferBytes()),
            tcp.congestion(),
            String.join(" ", tcp.allowedCongestion()));
  }

  /** A table without rows is left out. */
  private void table(String title, List<String> heads, Stream<List<String>> body) {
    List<List<String>> rows = Stream.concat(Stream.of(heads), body).toList();
    if (rows.size() == 1) {
      return;
    }
    int[] widths = new int[heads.size()];
    for (List<String> row : rows) {
      for (int column = 0; column < widths.length; column++) {
        widths[column] = Math.max(widths[column], row.get(column).length());
      }
    }
    text.append(title).append('\n');
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < widths.length; column++) {
        String cell = row.get(column);
        line.append("  ").append(cell).append(" ".repeat(widths[column] - cell.length()));
      }
      text.append(line.toString().stripTrailing()).append('\n');
    }
    text.append('\n');
  }

  private static Stream<String> times(List<Point> points, List<Long> sizes) {
    return sizes.stream()
        .map(size -> points.stream().filter(point -> point.bytes() == size).findAny())
        .map(point -> point.map(found -> Units.seconds(found.seconds())).orElse(NONE));
  }

  private static List<String> joined(List<String> first, Stream<String> rest) {
    List<String> row = new ArrayList<>(first);
    rest.forEach(row::add);
    return row;
  }

  private static String title(ProbedPath path) {
    return path.crossesSites() ? path.from() + " - " + path.to() : "within " + path.from();
  }

  private static String group(String site, int ranks) {
    return ranks + (site.isEmpty() ? " at all sites" : " at " + site);
  }

  private static String size(long bytes) {
    if (bytes % 1024 != 0) {
      return bytes + " B";
    }
    return bytes % (1 << 20) == 0 ? (bytes >> 20) + " MiB" : (bytes >> 10) + " KiB";
  }
}
