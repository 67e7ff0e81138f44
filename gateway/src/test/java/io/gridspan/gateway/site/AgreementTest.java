package io.gridspan.gateway.site;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.job.Outcome;
import io.gridspan.gateway.link.LinkMessage;
import io.gridspan.gateway.testing.FakeTimer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Three sites, whose messages a test delivers in any order that links allow. */
class AgreementTest {
  private static final int SITES = 3;

  private final FakeTimer timer = new FakeTimer();
  private final List<Peer> peers = new ArrayList<>();

  private final class Peer implements Agreement.Actions {
    final int self = peers.size();
    final Agreement agreement = new Agreement(SITES, self, timer, this);
    final List<Deque<LinkMessage>> outgoing =
        Stream.<Deque<LinkMessage>>generate(ArrayDeque::new).limit(SITES).toList();
    boolean welcomed;
    boolean stopped;
    Outcome outcome;

    @Override
    public void send(int site, LinkMessage message) {
      outgoing.get(site).add(message);
    }

    @Override
    public void welcomeRanks() {
      welcomed = true;
    }

    @Override
    public void stopRanks() {
      stopped = true;
    }

    @Override
    public void expectLauncherComplaints() {}

    @Override
    public boolean ranksFinalized() {
      return false;
    }

    @Override
    public void end(Outcome agreed) {
      outcome = agreed;
    }
  }

  private void create(boolean linked) {
    peers.clear();
    while (peers.size() < SITES) {
      peers.add(new Peer());
    }
    if (linked) {
      link(0, 1);
      link(0, 2);
      link(1, 2);
    }
  }

  private Agreement site(int index) {
    return peers.get(index).agreement;
  }

  private void link(int one, int other) {
    site(one).onLinkUp(other);
    site(other).onLinkUp(one);
  }

  private void deliver(Random random, int attempts) {
    for (int i = 0; i < attempts; i++) {
      int from = random.nextInt(SITES);
      int to = random.nextInt(SITES);
      LinkMessage message = peers.get(from).outgoing.get(to).poll();
      if (message != null) {
        site(to).onMessage(from, message);
      }
    }
  }

  private void deliverAll() {
    deliver(new Random(1), 1000);
  }

  @Test
  void welcomesOnlyWhenEverySiteIsReady() {
    create(false);
    site(0).onRanksReady();
    site(1).onRanksReady();
    link(0, 1);
    link(0, 2);
    link(1, 2);
    deliverAll();
    assertThat(peers).noneMatch(peer -> peer.welcomed);
    site(2).onRanksReady();
    deliverAll();
    assertThat(peers).allMatch(peer -> peer.welcomed);
  }

  @Property(seed = "10", tries = 500)
  void sitesThatFailAtOnceAgreeOnOneCause(@ForAll long seed) {
    Random random = new Random(seed);
    create(true);
    for (int failures = 1 + random.nextInt(4); failures > 0; failures--) {
      site(random.nextInt(SITES)).onRankFailed(new Outcome(failures, "cause " + failures));
      deliver(random, random.nextInt(8));
    }
    deliver(random, 1000);
    assertThat(peers.get(0).outcome).isNotNull();
    assertThat(peers).allMatch(peer -> peer.stopped && peers.get(0).outcome.equals(peer.outcome));
  }

  @Test
  void aRealCauseBeatsTheLossThatFollowedFromIt() {
    create(true);
    site(2).onRankFailed(new Outcome(7, "abort"));
    peers.get(2).outgoing.get(0).clear();
    site(1).onMessage(2, peers.get(2).outgoing.get(1).remove());
    site(0).onSiteLost(2, "lost c");
    deliverAll();
    assertThat(peers.get(0).outcome).isEqualTo(new Outcome(7, "abort"));
  }

  @Test
  void anEarlyFailureReachesASiteThatLinksUpInTime() {
    create(false);
    site(0).onRankFailed(new Outcome(127, "not found"));
    link(0, 1);
    deliverAll();
    assertThat(peers.get(0).outcome).isNull();
    timer.pass(Agreement.LINGER);
    assertThat(peers.subList(0, 2)).allMatch(peer -> peer.outcome.status() == 127);
  }

  @Test
  void aSkippedRankFailsTheJobOnceAnotherEntersInit() {
    create(true);
    site(0).onRankSkipped("rank 0");
    deliverAll();
    assertThat(peers).noneMatch(peer -> peer.stopped);
    site(2).onRankEntered();
    deliverAll();
    assertThat(peers).allMatch(peer -> peer.outcome.message().startsWith("rank 0 exited without"));
  }

  @Test
  void aSiteThatLeavesAfterAllHaveFinishedIsNoLoss() {
    create(true);
    for (Peer peer : peers) {
      peer.agreement.onRanksFinished(
          peer.self == 0 ? Outcome.SUCCESS : new Outcome(peer.self, "late"));
    }
    site(0).onMessage(1, peers.get(1).outgoing.get(0).remove());
    site(0).onSiteLost(1, "lost b");
    deliverAll();
    assertThat(peers)
        .allMatch(peer -> peer.outcome.equals(new Outcome(1, "late")) && !peer.stopped);
  }
}
