package io.gridspan.gateway.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.job.JobKey;
import io.gridspan.core.job.Outcome;
import io.gridspan.core.job.Placement;
import io.gridspan.core.job.Sites;
import io.gridspan.gateway.link.LinkSettings;
import io.gridspan.gateway.net.Network;
import io.gridspan.gateway.rank.RankCredentials;
import io.gridspan.gateway.testing.TestFrames;
import io.gridspan.gateway.tls.JobTls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two gateways with real sockets and TLS, and one pretended rank each. */
@Timeout(60)
class GatewayTest {
  private static final InetSocketAddress ANY_PORT = new InetSocketAddress("127.0.0.1", 0);

  private final JobKey key = JobKey.generate();
  private final BlockingQueue<String> log = new LinkedBlockingQueue<>();
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  @TempDir Path folder;
  private int linkPort;

  private record Running(Gateway gateway, SocketAddress socket, String token) {
    Outcome outcome() {
      return gateway.report().join().outcome();
    }
  }

  private Running start(int self, JobKey own, boolean nativeCode, String... list)
      throws IOException {
    Sites sites = Sites.parse(list.length == 0 ? new String[] {"a:1", "b:1"} : list);
    Duration patient = Duration.ofMinutes(1);
    Network network = new Network(sites.name(self), nativeCode);
    JobTls tls = new JobTls(own, nativeCode);
    assertThat(List.of(network.usesEpoll(), tls.usesBoringSsl())).containsOnly(nativeCode);
    RankCredentials credentials = new RankCredentials();
    Gateway gateway =
        new Gateway(
            new LinkSettings(
                Placement.inOrder(sites),
                Optional.empty(),
                self,
                "",
                true,
                patient,
                patient,
                false,
                -1,
                false),
            network,
            tls,
            credentials,
            Optional.empty(),
            log::add);
    opened.push(gateway);
    if (self == 0) {
      linkPort = gateway.listenForSites(ANY_PORT);
    }
    gateway.connect(Sites.parse("a:1@127.0.0.1:" + linkPort, "b:1"), false);
    // One site's rank comes by a Unix socket, and the other's by TCP.
    Path path = folder.resolve("socket" + opened.size());
    gateway.listenForRanks(path);
    SocketAddress socket =
        self == 0
            ? UnixDomainSocketAddress.of(path)
            : new InetSocketAddress("127.0.0.1", gateway.listenForRanks(ANY_PORT));
    return new Running(gateway, socket, credentials.tokenInHex());
  }

  private FakeProcess connect(SocketAddress address) throws IOException {
    FakeProcess process = new FakeProcess(address);
    opened.push(process);
    return process;
  }

  private FakeProcess join(Running site, boolean keeper) throws IOException {
    return connect(site.socket).hello(site.token, keeper ? 2 : 1);
  }

  private List<FakeProcess> welcomeRanks(Running a, Running b) throws IOException {
    List<FakeProcess> ranks = List.of(join(a, false), join(b, false));
    for (int endpoint = 0; endpoint < 2; endpoint++) {
      byte[] welcome = ranks.get(endpoint).read();
      assertThat(new int[] {welcome[5], welcome[16]}).containsExactly(3, endpoint);
    }
    return ranks;
  }

  @AfterEach
  void closeAll() throws Exception {
    for (AutoCloseable each : opened) {
      each.close();
    }
  }

  @ParameterizedTest
  @CsvSource({"true,true", "false,false", "true,false", "false,true"})
  void carriesFramesForARankThatReadsLateAndEndsWell(boolean nativeA, boolean nativeB)
      throws IOException {
    Running a = start(0, key, nativeA);
    Running b = start(1, key, nativeB);
    List<FakeProcess> keepers = List.of(join(a, true), join(b, true));
    List<FakeProcess> ranks = welcomeRanks(a, b);
    Random random = new Random(11);
    for (int from = 0; from < 2; from++) {
      List<byte[]> sent = new ArrayList<>();
      List<byte[]> received = new ArrayList<>();
      while (sent.size() < 300) {
        sent.add(TestFrames.randomMessage(random, from, 1 - from));
      }
      ranks.get(from).write(TestFrames.concat(sent));
      while (received.size() < sent.size()) {
        received.add(ranks.get(1 - from).read());
      }
      assertThat(Arrays.equals(TestFrames.lane(received, true), TestFrames.lane(sent, true)))
          .isTrue();
      assertThat(Arrays.equals(TestFrames.lane(received, false), TestFrames.lane(sent, false)))
          .isTrue();
    }
    for (int site = 0; site < 2; site++) {
      ranks.get(site).control(5, new byte[0]);
      ranks.get(site).awaitClose();
      keepers.get(site).control(6, new byte[8]);
    }
    assertThat(List.of(a.outcome(), b.outcome())).containsOnly(Outcome.SUCCESS);
    assertThat(a.gateway.report().join().links())
        .hasSize(2)
        .allMatch(link -> link.messages() > 100);
    assertThat(log).isEmpty();
  }

  @Test
  void anAbortEndsBothSitesAlikeAndClosesTheKeepers() throws IOException {
    Running a = start(0, key, true);
    Running b = start(1, key, true);
    FakeProcess keeper = join(a, true);
    welcomeRanks(a, b).get(1).control(4, new byte[] {42, 0, 0, 0});
    keeper.awaitClose();
    assertThat(a.outcome())
        .isEqualTo(b.outcome())
        .isEqualTo(new Outcome(42, "rank 1 at site b: aborted with code 42"));
  }

  @Test
  void aRankStuckInItsOwnMpisInitIsNotLeftWaitingForOneThatHasExited() throws IOException {
    Running a = start(0, key, true);
    Running b = start(1, key, true);
    join(a, true).control(6, new byte[8]);
    connect(b.socket).hello(b.token, 3).awaitClose();
    assertThat(a.outcome().message()).contains("rank 0 at site a exited without calling MPI_Init");
  }

  @Test
  void aRankCannotSendInAnothersName() throws IOException {
    Running a = start(0, key, true);
    welcomeRanks(a, start(1, key, true))
        .get(0)
        .write(TestFrames.message(false, 1, 1, new byte[40]));
    assertThat(a.outcome().message()).contains("rank 0 at site a", "in the name of rank 1");
  }

  @ParameterizedTest
  @CsvSource({"true,true", "false,false", "true,false", "false,true"})
  void anotherKeyFailsTheCallerAndNotTheListener(boolean nativeA, boolean nativeB)
      throws Exception {
    Running a = start(0, key, nativeA);
    assertThat(start(1, JobKey.generate(), nativeB).outcome().message()).contains("different key");
    assertThat(log.take()).contains("site a turned away", "different key");
    welcomeRanks(a, start(1, key, nativeB));
  }

  @Test
  void differentSiteListsFailBothSites() throws IOException {
    Running a = start(0, key, true);
    Running b = start(1, key, true, "a:1", "b:2");
    assertThat(a.outcome()).isEqualTo(b.outcome());
    assertThat(a.outcome().message()).contains("'a:1 b:1' at site a", "'a:1 b:2' at site b");
  }

  @Test
  void garbageAndWrongTokensAreDroppedAndTheJobGoesOn() throws Exception {
    Running a = start(0, key, true);
    Running b = start(1, key, true);
    for (SocketAddress port : List.of(new InetSocketAddress("127.0.0.1", linkPort), a.socket)) {
      FakeProcess stranger = connect(port);
      stranger.write("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(UTF_8));
      stranger.awaitClose();
      assertThat(log.take()).startsWith("dropped a connection");
    }
    connect(b.socket).hello(a.token, 1).awaitClose();
    assertThat(log.take()).contains("without this job's token");
    welcomeRanks(a, b);
  }
}
