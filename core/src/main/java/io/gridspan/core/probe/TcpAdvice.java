package io.gridspan.core.probe;

import io.gridspan.core.job.LinkSizes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What the administrators of a site could change in its kernel, and whether gridspan needs it. */
final class TcpAdvice {
  private static final double LONG_ROUND_TRIP_SECONDS = LinkSizes.LONG_ROUND_TRIP_NS / 1e9;

  /** One of a link's connections is for small frames. */
  private static final int MOST_BULK_CONNECTIONS = LinkSizes.MOST_STREAMS - 1;

  private static final long UNSCALED_BYTES = 65_535;
  private static final long USUAL_BUFFER_BYTES = 8 << 20;

  private TcpAdvice() {}

  static List<TcpWindow> windows(List<ProbedSite> sites, List<ProbedPath> paths) {
    List<TcpWindow> windows = new ArrayList<>();
    for (ProbedPath path : paths) {
      Optional<TcpLimits> from = limitsOf(sites, path.from());
      Optional<TcpLimits> to = limitsOf(sites, path.to());
      if (path.crossesSites() && from.isPresent() && to.isPresent()) {
        long product = path.bytesInFlight();
        windows.add(new TcpWindow(path.from(), path.to(), product, window(from.get(), to.get())));
        windows.add(new TcpWindow(path.to(), path.from(), product, window(to.get(), from.get())));
      }
    }
    return windows;
  }

  static List<String> of(List<ProbedSite> sites, List<ProbedPath> paths) {
    List<String> advice = new ArrayList<>();
    for (ProbedSite site : sites) {
      List<ProbedPath> links =
          paths.stream()
              .filter(
                  path ->
                      path.crossesSites()
                          && Stream.of(path.from(), path.to()).anyMatch(site.name()::equals))
              .filter(path -> 2 * path.fit().latencySeconds() >= LONG_ROUND_TRIP_SECONDS)
              .toList();
      TcpLimits tcp = site.tcp();
      if (tcp != null && !links.isEmpty()) {
        long product = links.stream().mapToLong(ProbedPath::bytesInFlight).max().orElseThrow();
        onBuffers(site.name(), tcp, product).ifPresent(advice::add);
        onPauses(site.name(), tcp).ifPresent(advice::add);
      }
    }
    return advice;
  }

  private static Optional<TcpLimits> limitsOf(List<ProbedSite> sites, String name) {
    return sites.stream().filter(site -> site.name().equals(name)).findAny().map(ProbedSite::tcp);
  }

  /** Linux counts its own bookkeeping in a buffer's size. */
  private static long window(TcpLimits sender, TcpLimits receiver) {
    long bytes = Math.min(sender.sendBufferBytes() / 4 * 3, receiver.receiveBufferBytes() / 2);
    boolean scaled = sender.windowScaling() && receiver.windowScaling();
    return Math.max(1, scaled ? bytes : Math.min(bytes, UNSCALED_BYTES));
  }

  private static Optional<String> onBuffers(String site, TcpLimits tcp, long product) {
    if (!tcp.windowScaling()) {
      return Optional.of(
          ("Site %s has TCP window scaling off, so a connection has at most 64 KiB under way. As"
                  + " root: sysctl -w net.ipv4.tcp_window_scaling=1")
              .formatted(site));
    }
    long window = window(tcp, tcp);
    if (window >= product) {
      return Optional.empty();
    }
    // A rate that the limits have held down shows less than the path's true product.
    boolean holdsBack =
        window < LinkSizes.BYTES_PER_STREAM || product > MOST_BULK_CONNECTIONS / 2 * window;
    long buffer = Math.max(USUAL_BUFFER_BYTES, Long.highestOneBit(4 * product - 1) << 1);
    return Optional.of(
        ("Site %s lets one TCP connection have %s under way, and its links need up to %s. %s As"
                + " root: sysctl -w%s%s")
            .formatted(
                site,
                Units.bytes((double) window),
                Units.bytes((double) product),
                holdsBack
                    ? "That may hold gridspan back, although it uses several."
                    : "gridspan makes up for that with several, so only other programs would gain"
                        + " from larger buffers.",
                raised("tcp_wmem='4096 16384", tcp.sendBufferBytes(), buffer),
                raised("tcp_rmem='4096 131072", tcp.receiveBufferBytes(), buffer)));
  }

  /** Advice never lowers a limit. */
  private static String raised(String setting, long limit, long wanted) {
    return limit >= wanted ? "" : " net.ipv4." + setting + " " + wanted + "'";
  }

  private static Optional<String> onPauses(String site, TcpLimits tcp) {
    boolean hasBbr =
        Stream.concat(Stream.of(tcp.congestion()), tcp.allowedCongestion().stream())
            .anyMatch(name -> name.startsWith("bbr"));
    if (hasBbr || !tcp.slowStartAfterIdle() || tcp.allowedCongestion().isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        ("Site %s does not offer BBR, so TCP starts slowly again after each compute phase. As root:"
                + " modprobe tcp_bbr")
            .formatted(site));
  }
}
