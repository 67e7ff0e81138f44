package io.gridspan.gateway.connect;

import static io.gridspan.gateway.connect.Grid.named;
import static io.gridspan.gateway.connect.Grid.ranks;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gridspan.gateway.connect.ConnectMessage.Answer;
import io.gridspan.gateway.connect.ConnectMessage.Op;
import io.gridspan.gateway.connect.ConnectMessage.Request;
import io.gridspan.gateway.connect.ConnectMessage.Verdict;
import io.gridspan.gateway.wire.Frames;
import io.gridspan.gateway.wire.ProtocolException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Sites 0, 1 and 2 have the endpoints 0 and 1, 2 and 3, and 4 and 5. */
class ConnectServiceTest {
  private static final int NEVER = Request.NO_TIMEOUT;
  private static final Duration SECOND = Duration.ofSeconds(1);

  private final Grid grid = new Grid();

  private Answer call(int endpoint, Op op, String name, String port) {
    return grid.answer(grid.ask(endpoint, named(op, name, port)));
  }

  private int waitAt(String port, Op op, int endpoint, int timeoutMs) {
    return waitAt(port, op, endpoint, timeoutMs, ranks(endpoint, 1));
  }

  private int waitAt(String port, Op op, int endpoint, int timeoutMs, Members side) {
    return grid.ask(endpoint, new Request(op, 0, timeoutMs, 100 + endpoint, "", port, side));
  }

  private int meet(int endpoint, long departures, Members others) {
    return grid.ask(endpoint, new Request(Op.MEET, 0, NEVER, departures, "", "", others));
  }

  private void assertFailed(int id, Verdict verdict, String cause) {
    assertThat(grid.answer(id).verdict()).isEqualTo(verdict);
    assertThat(grid.answer(id).text()).contains(cause);
  }

  private void assertWaits(int id) {
    grid.deliverAll();
    assertThat(grid.answers).doesNotContainKey(id);
  }

  @Test
  void aNameIsFoundAtEverySiteUntilItIsUnpublishedAtAny() {
    grid.linkAll();
    call(0, Op.PUBLISH, "sea\377", "any text");
    assertThat(call(5, Op.LOOKUP, "sea\377", "").text()).isEqualTo("any text");
    assertThat(call(1, Op.PUBLISH, "sea\377", "other").verdict()).isEqualTo(Verdict.BAD_SERVICE);
    assertThat(call(0, Op.UNPUBLISH, "sea\377", "other").verdict()).isEqualTo(Verdict.BAD_SERVICE);
    assertThat(call(2, Op.UNPUBLISH, "sea\377", "any text").verdict()).isEqualTo(Verdict.DONE);
    assertThat(call(0, Op.LOOKUP, "sea\377", "").verdict()).isEqualTo(Verdict.BAD_NAME);
  }

  @Test
  void aSitesOwnNameHidesAnothers() {
    grid.linkAll();
    call(0, Op.PUBLISH, "sea", "far");
    call(2, Op.PUBLISH, "sea", "near");
    assertThat(call(3, Op.LOOKUP, "sea", "").text()).isEqualTo("near");
  }

  @Test
  void aLookupWaitsForTheFirstLinksOnlyWhileTheSiteIsYoung() {
    call(0, Op.PUBLISH, "sea", "port");
    int known = grid.ask(2, named(Op.LOOKUP, "sea", ""));
    int unknown = grid.ask(2, named(Op.LOOKUP, "air", ""));
    grid.pass(SECOND);
    grid.link(0, 1);
    grid.pass(SECOND);
    assertThat(grid.answer(known).text()).isEqualTo("port");
    assertWaits(unknown);
    grid.pass(Presence.LINK_TIME);
    assertFailed(unknown, Verdict.BAD_NAME, "'air'");
    assertThat(call(2, Op.LOOKUP, "air", "").verdict()).isEqualTo(Verdict.BAD_NAME);
  }

  @Test
  void aLookupWithATimeoutWaitsForTheName() {
    grid.linkAll();
    int found = grid.ask(2, new Request(Op.LOOKUP, 0, 25_000, 0, "sea", "", Members.NONE));
    int late = grid.ask(2, new Request(Op.LOOKUP, 0, 25_000, 0, "air", "", Members.NONE));
    grid.pass(Duration.ofSeconds(24));
    call(4, Op.PUBLISH, "sea", "port");
    assertWaits(late);
    grid.pass(Duration.ofSeconds(2));
    assertThat(grid.answer(found).text()).isEqualTo("port");
    assertFailed(late, Verdict.BAD_NAME, "air");
  }

  @Test
  void clientsAreServedInOrderAndOneThatDiedIsSkipped() {
    grid.linkAll();
    String port = grid.open(0);
    assertWaits(waitAt(port, Op.CONNECT, 4, NEVER));
    int second = waitAt(port + "\n", Op.CONNECT, 3, NEVER);
    int third = waitAt(port, Op.CONNECT, 2, NEVER);
    grid.deliverAll();
    grid.restart(2);
    Answer accepted = grid.answer(waitAt(port, Op.ACCEPT, 1, NEVER, ranks(0, 2)));
    assertThat(accepted.members()).isEqualTo(ranks(3, 1));
    assertThat(grid.answer(second).members()).isEqualTo(ranks(0, 2));
    assertThat(grid.answer(second).number()).isEqualTo(accepted.number()).isEqualTo(101);
    assertWaits(third);
    call(0, Op.CLOSE, "", port);
    assertFailed(third, Verdict.BAD_PORT, "has closed the port");
  }

  @Test
  void portsAndNamesDieWithTheirSite() {
    grid.linkAll();
    String port = grid.open(0);
    call(0, Op.PUBLISH, "sea", port);
    int waiting = waitAt(port, Op.CONNECT, 2, NEVER);
    grid.restart(0);
    assertFailed(waiting, Verdict.BAD_PORT, "site, a, has gone");
    int unlinked = waitAt(port, Op.CONNECT, 2, NEVER);
    grid.pass(Presence.LINK_TIME);
    assertFailed(unlinked, Verdict.BAD_PORT, "out of reach");
    grid.linkAll();
    assertFailed(waitAt(port, Op.CONNECT, 2, NEVER), Verdict.BAD_PORT, "not open at site a");
    assertThat(call(2, Op.LOOKUP, "sea", "").verdict()).isEqualTo(Verdict.BAD_NAME);
  }

  @Test
  void aPortThatCameByFileIsWaitedForUntilItsSiteIsLinked() {
    String port = grid.open(0);
    waitAt(port, Op.ACCEPT, 0, NEVER);
    int client = waitAt(port, Op.CONNECT, 2, NEVER);
    grid.pass(SECOND);
    grid.link(0, 1);
    assertThat(grid.answer(client).members()).isEqualTo(ranks(0, 1));
    for (String wrong : List.of("", "gridspan:a:12", port.replace(":a:", ":z:"))) {
      assertFailed(waitAt(wrong, Op.CONNECT, 2, NEVER), Verdict.BAD_PORT, "not the name of a port");
    }
  }

  @Test
  void aTimeoutThatCrossesThePairingLosesToIt() {
    grid.linkAll();
    String port = grid.open(0);
    int client = waitAt(port, Op.CONNECT, 2, 1000);
    grid.deliverAll();
    grid.passWithoutDelivery(SECOND);
    int server = waitAt(port, Op.ACCEPT, 0, 1000);
    assertThat(List.of(grid.answer(client), grid.answer(server)))
        .allMatch(answer -> answer.verdict() == Verdict.DONE);
    int alone = waitAt(port, Op.CONNECT, 2, 1000);
    grid.pass(SECOND);
    assertFailed(alone, Verdict.BAD_PORT, "nobody accepted");
  }

  @Test
  void aSideThatLosesMembersLeavesTheQueue() {
    grid.linkAll();
    String port = grid.open(0);
    int client = waitAt(port, Op.CONNECT, 2, NEVER, ranks(2, 3));
    grid.restart(2);
    assertFailed(client, Verdict.LOST, "site c has gone");
    assertWaits(waitAt(port, Op.ACCEPT, 0, NEVER));
  }

  @Test
  void anAcceptFailsOnlyWhenNoOtherSiteCanComeBack() {
    String port = grid.open(0);
    int whole = waitAt(port, Op.ACCEPT, 0, NEVER, ranks(0, 2));
    int part = waitAt(port, Op.ACCEPT, 0, NEVER);
    int timed = waitAt(port, Op.ACCEPT, 0, 600_000);
    grid.service(0).onSiteEnded(1);
    grid.pass(PortCall.LAST_CHANCE.multipliedBy(2));
    assertWaits(whole);
    grid.service(0).onSiteEnded(2);
    grid.pass(SECOND);
    assertFailed(whole, Verdict.BAD_PORT, "every other site has ended");
    assertWaits(part);
    grid.pass(PortCall.LAST_CHANCE);
    assertFailed(part, Verdict.BAD_PORT, "every other site has ended");
    assertWaits(timed);
  }

  @Test
  void theNewsOfASitesEndFollowsItsLastDataAndComesOnce() {
    grid.linkAll();
    grid.send(2, Frames.of(Frames.MESSAGE_CHANNEL, Frames.DATA, 2, 0, new byte[] {7}));
    grid.service(1).close("it crashed");
    grid.service(1).leave();
    while (grid.deliverOne(1, 0)) {
      assertThat(grid.received).startsWith("0 data 7");
    }
    grid.service(1).close("again");
    grid.cut(0, 1);
    assertThat(grid.received)
        .filteredOn(line -> line.startsWith("0") || line.startsWith("1"))
        .containsExactly("0 data 7", "0 gone 1", "1 gone 1");
    assertThat(grid.events)
        .containsExactly("0 hears that 1 failed: it crashed", "0 hears that 1 leaves");
  }

  @Test
  void whatARankSendsBeforeItHasHeardOfEveryDepartureIsDropped() {
    for (int life = 0; life < 2; life++) {
      grid.link(0, 1);
      grid.restart(1);
    }
    grid.link(0, 1);
    grid.received.clear();
    for (byte heard = 0; heard < 3; heard++) {
      grid.send(0, Frames.of(Frames.MESSAGE_CHANNEL, Frames.DATA, 0, 2, new byte[] {heard}));
      grid.say(heard < 2 ? 0 : 1, new ConnectMessage.Heard(1));
    }
    grid.deliverAll();
    assertThat(grid.received).containsExactly("2 data 2");
    assertThatThrownBy(() -> grid.say(0, new ConnectMessage.Heard(1)))
        .isInstanceOf(ProtocolException.class);
  }

  @Test
  void aMeetingNamesTheSitesThatWentSinceThePairingThoughTheyAreBack() {
    grid.link(0, 1);
    grid.restart(1);
    grid.link(0, 1);
    assertThat(grid.answer(meet(0, 0, ranks(2, 2))).number()).isEqualTo(0b10);
    assertThat(grid.answer(meet(0, 1, ranks(2, 2))).number()).isZero();
    int linked = meet(0, 1, ranks(2, 4));
    int unlinked = meet(2, -1, ranks(4, 2));
    assertWaits(linked);
    grid.link(0, 2);
    assertThat(grid.answer(linked).number()).isZero();
    grid.pass(Presence.LINK_TIME);
    assertThat(grid.answer(unlinked).number()).isEqualTo(0b100);
  }

  @Test
  void aRankCannotSpeakForItsSite() {
    for (ConnectMessage forged :
        List.of(
            new ConnectMessage.Closed(""),
            new ConnectMessage.Leaving(),
            new ConnectMessage.Withdraw(1),
            new ConnectMessage.Gone(1, 1),
            Answer.of(1, Verdict.DONE, ""))) {
      assertThatThrownBy(() -> grid.say(0, forged)).hasMessageContaining("out of turn");
    }
  }

  @Test
  void namesHaveALimit() {
    for (int name = 0; name < Registry.LIMIT; name++) {
      grid.ask(0, named(Op.PUBLISH, "name " + name, "port"));
    }
    assertThat(grid.answers.values()).allMatch(answer -> answer.verdict() == Verdict.DONE);
    assertFailed(grid.ask(0, named(Op.PUBLISH, "more", "port")), Verdict.FULL, "65536");
    call(0, Op.UNPUBLISH, "name 0", "port");
    assertThat(call(0, Op.PUBLISH, "more", "port").verdict()).isEqualTo(Verdict.DONE);
  }
}
