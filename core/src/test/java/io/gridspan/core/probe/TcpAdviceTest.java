package io.gridspan.core.probe;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TcpAdviceTest {
  private static final TcpLimits USUAL = limits(4 << 20, 6 << 20, true, "bbr");
  private static final List<ProbedPath> FAR = path(0.05, 125e6);

  @Test
  void eachDirectionHasTheSendersAndTheReceiversLimit() {
    List<TcpWindow> windows = TcpAdvice.windows(sites(limits(1 << 20, 6 << 20, true, "bbr")), FAR);

    assertThat(windows)
        .containsExactly(
            new TcpWindow("a", "b", 12_500_000, 786_432),
            new TcpWindow("b", "a", 12_500_000, 3_145_728));
    assertThat(windows).extracting(TcpWindow::connections).containsExactly(16L, 4L);
  }

  @Test
  void tellsLimitsThatHoldALinkBackFromThoseThatItMakesUpFor() {
    List<String> advice = TcpAdvice.of(sites(limits(65_536, 65_536, true, "bbr")), FAR);

    assertThat(advice).hasSize(2);
    assertThat(advice.get(0))
        .contains("Site a", "32.8 kB", "12.5 MB", "may hold gridspan back")
        .endsWith("tcp_wmem='4096 16384 67108864' net.ipv4.tcp_rmem='4096 131072 67108864'");
    assertThat(advice.get(1)).contains("Site b", "makes up for that");
  }

  @Test
  void namesAMissingBbrAndWindowScalingOnLongPathsOnly() {
    List<ProbedSite> sites = sites(limits(4 << 20, 6 << 20, false, "cubic"));

    assertThat(TcpAdvice.of(sites, path(0.02, 1e6)))
        .satisfiesExactly(
            line -> assertThat(line).contains("Site a", "tcp_window_scaling=1"),
            line -> assertThat(line).contains("Site a", "modprobe tcp_bbr"));
    assertThat(TcpAdvice.of(sites, path(0.0001, 1e9))).isEmpty();
    assertThat(TcpAdvice.of(sites(USUAL), path(0.02, 25e6))).isEmpty();
  }

  private static TcpLimits limits(long send, long receive, boolean scaling, String allowed) {
    return new TcpLimits(send, receive, scaling, true, "cubic", List.of("reno", allowed));
  }

  private static List<ProbedSite> sites(TcpLimits ofA) {
    return List.of(new ProbedSite("a", 1, "", "", ofA), new ProbedSite("b", 1, "", "", USUAL));
  }

  private static List<ProbedPath> path(double latency, double rate) {
    return List.of(new ProbedPath("a", "b", new Fit(latency, 1 / rate, 0, 0, rate), List.of()));
  }
}
