package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.agent.Orders;
import io.gridspan.core.agent.PartState;
import io.gridspan.core.guest.GuestMessage;
import io.gridspan.core.guest.TunnelMessage;
import java.nio.ByteBuffer;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** A running elastic job whose only site, and that site's end of the tunnel, are the test's. */
final class ScriptedGateway {
  static final String PROGRAM = "int main(void) { return 0; }\n";

  final long job;
  final ScriptedSite.Claimed part;
  ScriptedSocket tunnel;
  private final Api owner;
  private int nextId = 1;

  /** A guest that is attached. */
  record Guest(ScriptedSocket socket, int channel, int id) {}

  ScriptedGateway(Api owner, String name) {
    this.owner = owner;
    ScriptedSite site = ScriptedSite.online(owner);
    Object files = List.of(owner.file("main.c", PROGRAM), owner.file("data/in.txt", "0123456789"));
    // With an argument of its own, no other job has the same module in the store.
    Object arguments = List.of(site.name);
    job =
        owner.submit(
            site.name + ":1",
            "name",
            name,
            "elastic",
            true,
            "files",
            files,
            "arguments",
            arguments);
    part = site.claim(job);
    part.report(PartState.READY);
    site.await(job, Orders.Phase.START);
    part.report(PartState.RUNNING);
    dial();
  }

  String tunnelUrl() {
    return owner.url() + "/guests/v1/jobs/" + job;
  }

  String secret() {
    return part.task().guests().secret();
  }

  String link() {
    return owner.invitation(job);
  }

  void dial() {
    tunnel = new ScriptedSocket(tunnelUrl(), secret());
    assertQuiet();
  }

  /** The answer to a ping is the next message. */
  void assertQuiet() {
    say(new TunnelMessage.Ping());
    assertThat(hear()).isEqualTo(new TunnelMessage.Ping());
  }

  /** Pings, which also keeps the tunnel open, and skips all that comes before the answer. */
  void awaitAnswer() {
    say(new TunnelMessage.Ping());
    TunnelMessage heard;
    do {
      heard = hear();
    } while (!(heard instanceof TunnelMessage.Ping));
  }

  ScriptedSocket call() {
    return new ScriptedSocket(link() + "/socket", "");
  }

  Guest attach(String name) {
    return attach(name, nextId++);
  }

  Guest attach(String name, int id) {
    ScriptedSocket socket = call();
    GuestMessage attach = new GuestMessage.Attach(1, "ab".repeat(16), false, 0, name);
    socket.send(attach.encode());
    TunnelMessage.Pass passed = (TunnelMessage.Pass) hear();
    assertThat(GuestMessage.decode(passed.message())).isEqualTo(attach);
    Guest guest = new Guest(socket, passed.channel(), id);
    GuestMessage attached = new GuestMessage.Attached(id, 600_000, 0);
    tell(guest, attached);
    assertThat(GuestMessage.decode(socket.next())).isEqualTo(attached);
    return guest;
  }

  void tell(Guest guest, GuestMessage message) {
    say(new TunnelMessage.Pass(guest.channel(), ByteBuffer.wrap(message.encode())));
  }

  void say(TunnelMessage message) {
    tunnel.send(message.encode());
  }

  TunnelMessage hear() {
    return TunnelMessage.decode(tunnel.next());
  }

  /** Checks that a message passes each way. */
  void assertServes(Guest guest) {
    GuestMessage message = new GuestMessage.Bytes(guest.id(), ByteBuffer.allocate(3));
    guest.socket().send(message.encode());
    assertThat(hear())
        .isEqualTo(new TunnelMessage.Pass(guest.channel(), ByteBuffer.wrap(message.encode())));
    tell(guest, message);
    assertThat(GuestMessage.decode(guest.socket().next())).isEqualTo(message);
  }

  JsonNode guests() {
    return owner.get("/jobs/" + job + "/guests").json(200);
  }
}
