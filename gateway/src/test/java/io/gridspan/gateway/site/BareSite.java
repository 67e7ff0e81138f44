package io.gridspan.gateway.site;

import io.gridspan.core.job.JobKey;
import io.gridspan.core.job.Outcome;
import io.gridspan.core.job.Placement;
import io.gridspan.core.job.RelayRoute;
import io.gridspan.core.job.Sites;
import io.gridspan.gateway.link.LinkSettings;
import io.gridspan.gateway.net.Network;
import io.gridspan.gateway.rank.RankCredentials;
import io.gridspan.gateway.tls.JobTls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The gateway of site a, b or c, without ranks. It would wait out an outage for an hour. */
final class BareSite implements AutoCloseable {
  private static final Duration FOREVER = Duration.ofHours(1);

  final Network network;
  final Wiring wiring;
  final int port;

  BareSite(int self, boolean separate, Optional<RelayRoute> relay, JobKey key, Consumer<String> log)
      throws IOException {
    Placement placement = Placement.inOrder(Sites.parse("a:1", "b:1", "c:1"));
    LinkSettings settings =
        new LinkSettings(placement, relay, self, "", true, FOREVER, FOREVER, false, -1, separate);
    network = new Network(settings.name(), true);
    JobTls tls = new JobTls(key, true);
    wiring = new Wiring(settings, network, tls, new RankCredentials(), Optional.empty(), log);
    port = wiring.mesh.listen(new InetSocketAddress("127.0.0.1", 0));
  }

  void connect(Sites addresses) {
    network.execute(() -> wiring.mesh.connect(addresses, false));
  }

  boolean hasHadLinkTo(String site) {
    return CompletableFuture.supplyAsync(wiring.mesh::paths, network::execute).join().stream()
        .anyMatch(path -> path.to().equals(site) && path.streams() > 0);
  }

  /** Returns when the gateway has also done what it puts off until after this. */
  void end(Consumer<Course> how) {
    CompletableFuture.runAsync(() -> how.accept(wiring.course), network::execute).join();
    CompletableFuture.runAsync(() -> {}, network::execute).join();
  }

  void finish() {
    end(course -> course.onRanksFinished(Outcome.SUCCESS));
  }

  Outcome outcome() {
    return wiring.milestones.report.join().outcome();
  }

  @Override
  public void close() {
    network.close();
  }
}
