package io.gridspan.gateway.site;

import io.gridspan.core.Daemons;
import io.gridspan.core.job.Placement;
import io.gridspan.core.job.Sites;
import io.gridspan.gateway.compress.Practice;
import io.gridspan.gateway.link.LinkSettings;
import io.gridspan.gateway.link.Terms;
import io.gridspan.gateway.net.Network;
import io.gridspan.gateway.rank.PretendedRank;
import io.gridspan.gateway.rank.RankCredentials;
import io.gridspan.gateway.tls.JobTls;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Passes made-up traffic through two gateways on loopback, until Java has compiled their code. A
 * long link carries so few frames a second that its own traffic would take minutes to do that, and
 * each frame would meanwhile take a millisecond or two longer.
 */
final class Drill {
  private static final InetSocketAddress LOOPBACK =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
  private static final int ROUND_TRIPS = 200;
  private static final int[] BYTES = {8, 8, 1000, 8, 16_000, 8, 8, 0, 64, 256 * 1024};

  private static @Nullable CompletableFuture<Void> done;

  private Drill() {}

  /** Runs once in a process, on a thread of its own. */
  static synchronized CompletableFuture<Void> start(JobTls tls, boolean epoll, boolean compress) {
    if (done == null) {
      CompletableFuture<Void> own = new CompletableFuture<>();
      Daemons.start("drill", () -> run(tls, epoll, compress, own));
      done = own;
    }
    return done;
  }

  private static void run(
      JobTls tls, boolean epoll, boolean compress, CompletableFuture<Void> own) {
    try {
      if (compress) {
        Practice.run();
      }
      exchange(tls, epoll);
    } catch (IOException noLoopback) {
      // The job's first frames are then slower, and no more.
    } finally {
      own.complete(null);
    }
  }

  private static void exchange(JobTls tls, boolean epoll) throws IOException {
    String name = UUID.randomUUID().toString();
    RankCredentials credentials = new RankCredentials();
    try (Gateway a = gateway(0, name, new Network("drill-a", epoll), tls, credentials);
        Gateway b = gateway(1, name, new Network("drill-b", epoll), tls, credentials);
        PretendedRank first = new PretendedRank(0, a.listenForRanks(LOOPBACK), credentials);
        PretendedRank second = new PretendedRank(1, b.listenForRanks(LOOPBACK), credentials)) {
      var address = new InetSocketAddress(LOOPBACK.getAddress(), a.listenForSites(LOOPBACK));
      b.connect(Sites.parse("a:1@" + NetUtil.toSocketAddressString(address), "b:1"), false);
      first.skipFrame();
      second.skipFrame();
      for (int i = 0; i < ROUND_TRIPS; i++) {
        first.send(1, BYTES[i % BYTES.length]);
        second.skipFrame();
        second.send(0, BYTES[0]);
        first.skipFrame();
      }
    }
  }

  private static Gateway gateway(
      int self, String name, Network network, JobTls tls, RankCredentials credentials) {
    Duration patience = Duration.ofSeconds(10);
    Sites sites = Sites.parse("a:1", "b:1");
    var settings =
        new LinkSettings(
            Placement.inOrder(sites),
            Optional.empty(),
            self,
            name,
            true,
            patience,
            patience,
            false,
            Terms.NOT_RECORDED,
            false);
    return new Gateway(settings, network, tls, credentials, Optional.empty(), line -> {});
  }
}
