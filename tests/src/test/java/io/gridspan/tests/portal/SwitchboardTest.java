package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.api.InvitationView;
import io.gridspan.core.guest.GuestMessage;
import io.gridspan.core.guest.TunnelMessage;
import io.gridspan.tests.portal.ScriptedGateway.Guest;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** The portal between scripted guests and a scripted supervisor. */
final class SwitchboardTest {
  @RegisterExtension static final SharedPortal PORTAL = new SharedPortal();

  private static Api owner;
  private static ScriptedGateway gateway;
  private static ScriptedGateway other;
  private static ScriptedSocket mute;

  @BeforeAll
  static void startJobs() {
    owner = PORTAL.get().addUser("switchboard-owner", "USER").api();
    gateway = new ScriptedGateway(owner, "switchboard");
    other = new ScriptedGateway(owner, "other");
    mute = other.call();
  }

  /** Here, so that the other tests pass the time. */
  @AfterAll
  static void aSocketWithoutAnAttachIsDropped() {
    assertThat(mute.closeCode()).isEqualTo(1008);
    gateway.part.succeed();
    other.part.succeed();
  }

  @BeforeEach
  void startWithoutGuests() {
    gateway.dial();
    other.awaitAnswer();
  }

  @Test
  void holdsTwoHundredGuestsApartAndCountsTheirBytes() {
    List<Guest> guests =
        IntStream.range(0, 200).mapToObj(n -> gateway.attach("crowd " + n)).toList();
    guests.forEach(gateway::assertServes);
    assertThat(gateway.guests())
        .filteredOn(guest -> guest.get("connected").asBoolean())
        .hasSize(200);
    JsonNode seventh = listed(guests.get(7)).orElseThrow();
    assertThat(seventh.get("name").asString()).isEqualTo("crowd 7");
    assertThat(seventh.get("address").asString()).isEqualTo("127.0.0.1");
    assertThat(seventh.get("sentBytes").asInt()).isEqualTo(12);
    assertThat(seventh.get("receivedBytes").asInt()).isEqualTo(17 + 12);
  }

  @Test
  void tellsAClosedTabFromABrokenConnection() {
    for (int code : new int[] {1000, 1001, 4000}) {
      Guest guest = gateway.attach("closes");
      guest.socket().socket().sendClose(code, "").join();
      assertThat(gateway.hear()).isEqualTo(new TunnelMessage.Close(guest.channel(), code != 4000));
      assertThat(listed(guest).isPresent()).isEqualTo(code == 4000);
    }
    Guest cut = gateway.attach("is cut off");
    cut.socket().socket().abort();
    assertThat(gateway.hear()).isEqualTo(new TunnelMessage.Close(cut.channel(), false));
    JsonNode away = listed(cut).orElseThrow();
    assertThat(away.get("connected").asBoolean()).isFalse();

    assertThat(gateway.attach("is back", cut.id()).channel()).isNotEqualTo(cut.channel());
    assertThat(listed(cut).orElseThrow().get("connected").asBoolean()).isTrue();
    assertThat(listed(cut).orElseThrow().get("since")).isEqualTo(away.get("since"));
  }

  @Test
  void aBadMessageDropsOnlyItsGuest() {
    Guest good = gateway.attach("good");
    Guest large = gateway.attach("large");
    large.socket().offer(new byte[GuestMessage.MAX_BYTES + 1]);
    assertThat(gateway.hear()).isEqualTo(new TunnelMessage.Close(large.channel(), false));
    Guest wordy = gateway.attach("wordy");
    wordy.socket().socket().sendText("hello", true);
    assertThat(gateway.hear()).isEqualTo(new TunnelMessage.Close(wordy.channel(), false));
    ScriptedSocket hasty = gateway.call();
    hasty.send(new GuestMessage.Leave().encode());
    assertThat(gateway.hear()).isInstanceOf(TunnelMessage.Close.class);
    assertThat(hasty.closeCode()).isEqualTo(1008);
    gateway.assertServes(good);
  }

  @Test
  void aGuestThatDoesNotReadIsDroppedAndHoldsUpNobody() {
    Guest stuck = gateway.attach("stuck");
    Guest good = gateway.attach("good");
    for (int piece = 0; piece < 512; piece++) {
      gateway.tell(stuck, piece(piece));
    }
    assertThat(gateway.hear()).isEqualTo(new TunnelMessage.Close(stuck.channel(), false));
    gateway.assertServes(good);
  }

  @Test
  void aGuestThatOutrunsTheSupervisorIsHeldBackAndLosesNothing() throws Exception {
    Guest fast = gateway.attach("fast");
    int pieces = 0;
    try {
      while (pieces < 1024) {
        fast.socket().offer(piece(pieces++).encode()).get(500, TimeUnit.MILLISECONDS);
      }
    } catch (TimeoutException heldBack) {
      // The buffers of TCP are full.
    }
    assertThat(pieces)
        .as("pieces of 64 KiB taken while the supervisor reads none")
        .isLessThan(1024);
    for (int piece = 0; piece < pieces; piece++) {
      assertThat(GuestMessage.decode(((TunnelMessage.Pass) gateway.hear()).message()))
          .isEqualTo(piece(piece));
    }
    gateway.assertQuiet();
  }

  @Test
  void theOwnerRemovesAGuestWhichIsToldWhy() {
    Guest guest = gateway.attach("unwanted");
    String path = "/jobs/" + gateway.job + "/guests/" + guest.id();
    owner
        .call("DELETE", "/jobs/" + other.job + "/guests/" + guest.id(), null)
        .refused(404, "no guest");
    owner.call("DELETE", path, null).expect(204);
    assertThat(gateway.hear()).isEqualTo(new TunnelMessage.Remove(guest.id()));
    GuestMessage ended = new GuestMessage.Ended(GuestMessage.Reason.REMOVED, "removed");
    gateway.tell(guest, ended);
    gateway.say(new TunnelMessage.Close(guest.channel(), false));
    assertThat(GuestMessage.decode(guest.socket().next())).isEqualTo(ended);
    assertThat(guest.socket().closeCode()).isEqualTo(1000);
    assertThat(listed(guest)).isEmpty();
    owner.call("DELETE", path, null).refused(404, "may have left");
  }

  @Test
  void revokingLeavesThoseAttachedAndAdmitsNobody() {
    Guest guest = gateway.attach("stays");
    String link = gateway.link();
    String path = "/jobs/" + gateway.job + "/invitation";
    owner.call("DELETE", path, null).expect(204);
    assertThat(ScriptedSocket.statusOf(link + "/socket", "")).isEqualTo(404);
    gateway.assertServes(guest);
    assertThat(owner.put(path, Map.of()).as(200, InvitationView.class).url()).isNotEqualTo(link);
    assertThat(ScriptedSocket.statusOf(link + "/socket", "")).isEqualTo(404);
    gateway.assertServes(gateway.attach("has the new link"));
  }

  @Test
  void aSecretOpensOnlyItsOwnJobAndReachesOnlyItsGuests() {
    String token = gateway.link().replaceAll(".*/", "");
    for (String wrong :
        List.of(other.secret(), token, owner.token(), gateway.part.agent().token(), "")) {
      assertThat(ScriptedSocket.statusOf(gateway.tunnelUrl(), wrong)).isEqualTo(401);
    }
    Guest guest = gateway.attach("ours");
    other.tell(guest, new GuestMessage.Ended(GuestMessage.Reason.OVER, "from another job"));
    other.say(new TunnelMessage.Close(guest.channel(), false));
    other.awaitAnswer();
    gateway.assertServes(guest);
  }

  @Test
  void aBrokenTunnelSendsItsGuestsAwayUntilThereIsAnother() {
    Guest guest = gateway.attach("waits");
    ScriptedSocket older = gateway.tunnel;
    gateway.dial();
    assertThat(older.closeCode()).isEqualTo(1012);
    assertThat(guest.socket().closeCode()).isEqualTo(1012);

    guest = gateway.attach("resumes", guest.id());
    assertThat(isOpen()).isTrue();
    gateway.tunnel.send(new byte[] {9, 0, 0, 0, 0});
    assertThat(guest.socket().closeCode()).isEqualTo(1012);
    assertThat(isOpen()).isFalse();
    assertThat(ScriptedSocket.statusOf(gateway.link() + "/socket", "")).isEqualTo(503);
  }

  private static boolean isOpen() {
    return Api.browser(gateway.link()).send("GET", "/job", null).json(200).get("open").asBoolean();
  }

  private static Optional<JsonNode> listed(Guest guest) {
    return gateway
        .guests()
        .valueStream()
        .filter(row -> row.get("id").asInt() == guest.id())
        .findAny();
  }

  private static GuestMessage piece(int seed) {
    byte[] bytes = new byte[GuestMessage.MAX_PIECE_BYTES];
    new Random(seed).nextBytes(bytes);
    return new GuestMessage.Bytes(seed, ByteBuffer.wrap(bytes));
  }
}
