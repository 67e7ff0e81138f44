package io.gridspan.gateway.relay;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.job.RelayKey;
import io.gridspan.gateway.net.Lobby;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.channel.Channel;
import java.security.MessageDigest;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A caller at the relay, from its first byte until it is paired. */
final class Guest extends Prelude {
  /** Also keeps routers from forgetting a connection on which a site waits for hours. */
  private static final int HEARTBEAT_SECONDS = 1;

  private final RelayKey key;
  private final Lobby lobby;
  private final Rooms rooms;
  private final RelayMessage.Challenge challenge;
  private @Nullable Seat seat;
  private boolean admitted;
  private @Nullable Future<?> heartbeat;

  Guest(Channel channel, RelayKey key, Lobby lobby, Rooms rooms, String nonce) {
    super(channel);
    this.key = key;
    this.lobby = lobby;
    this.rooms = rooms;
    this.challenge = new RelayMessage.Challenge(nonce);
  }

  void greet() {
    lobby.enter(channel);
    channel.pipeline().addLast(this);
    channel.closeFuture().addListener(closed -> stopHeartbeat());
    // In a task, since the channel is still being set up.
    channel.eventLoop().execute(() -> send(challenge));
  }

  void keepWaiting() {
    Runnable beat =
        () -> {
          if (channel.isWritable()) {
            send(new RelayMessage.Waiting());
          }
        };
    heartbeat =
        channel.eventLoop().scheduleWithFixedDelay(beat, 0, HEARTBEAT_SECONDS, TimeUnit.SECONDS);
  }

  /** Tells the caller that what follows is the other site's. */
  void announcePairing() {
    stopHeartbeat();
    send(new RelayMessage.Paired());
  }

  void refuse(boolean mayRetry, String reason) {
    stopListening();
    send(new RelayMessage.Refused(mayRetry, reason));
    channel.close();
  }

  @Override
  void onMessage(RelayMessage message) {
    if (message instanceof RelayMessage.Knock knock && seat == null) {
      seat = knock.seat();
    } else if (message instanceof RelayMessage.Proof proof && seat != null && !admitted) {
      judge(seat, proof);
    } else {
      throw outOfTurn();
    }
  }

  @Override
  void onBroken(@Nullable Throwable cause) {
    // One that only hangs up may be a health check, and is not worth a line.
    if (cause instanceof ProtocolException) {
      lobby.drop(channel, "it sent " + cause.getMessage());
    }
  }

  private void judge(Seat wanted, RelayMessage.Proof proof) {
    RelayMessage.Proof expected = RelayFrames.prove(key.ticket(wanted.room()), challenge, wanted);
    if (MessageDigest.isEqual(
        expected.signature().getBytes(UTF_8), proof.signature().getBytes(UTF_8))) {
      admitted = true;
      lobby.leave(channel);
      rooms.enter(wanted, this);
    } else {
      stopListening();
      send(
          new RelayMessage.Refused(
              false,
              "it has a different key; 'gridspan keygen FILE' makes FILE for the sites and"
                  + " FILE.relay for their relay"));
      lobby.drop(channel, "it has a different key");
    }
  }

  private void stopHeartbeat() {
    if (heartbeat != null) {
      heartbeat.cancel(false);
    }
  }
}
