package io.gridspan.gateway.relay;

import io.gridspan.core.job.RelayTicket;
import io.gridspan.gateway.net.Network;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.channel.Channel;
import io.netty.handler.timeout.ReadTimeoutException;
import io.netty.handler.timeout.ReadTimeoutHandler;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A site's call to a relay, which asks to be paired with one other site. */
public final class RelayCall extends Prelude {
  /** How a call goes. Exactly one of the last three ends it. */
  public interface Events {
    /** The relay has admitted this site, and the other has not come. */
    void onWaiting();

    /** Handlers that are added to the channel now talk to the other site. */
    void onPaired(Channel channel);

    /** Another call may go better. */
    void onInterrupted(String error);

    /** Another call would go no better. */
    void onRefused(String reason);
  }

  private final RelayTicket ticket;
  private final Seat seat;
  private final Events events;
  private final int silenceSeconds;
  private final ReadTimeoutHandler silence;
  private boolean challenged;

  private RelayCall(
      Channel channel, RelayTicket ticket, Seat seat, Duration patience, Events events) {
    super(channel);
    this.ticket = ticket;
    this.seat = seat;
    this.events = events;
    this.silenceSeconds = (int) patience.toSeconds();
    this.silence = new ReadTimeoutHandler(silenceSeconds);
  }

  /** The channel has just connected to the relay, which may be silent for so long. */
  public static void start(
      Channel channel, RelayTicket ticket, Seat seat, Duration patience, Events events) {
    RelayCall call = new RelayCall(channel, ticket, seat, patience, events);
    channel.pipeline().addLast(call.silence, call);
    call.send(new RelayMessage.Knock(call.seat));
  }

  @Override
  void onMessage(RelayMessage message) {
    if (message instanceof RelayMessage.Challenge challenge && !challenged) {
      challenged = true;
      send(RelayFrames.prove(ticket, challenge, seat));
    } else if (message instanceof RelayMessage.Waiting && challenged) {
      events.onWaiting();
    } else if (message instanceof RelayMessage.Paired && challenged) {
      channel.pipeline().remove(silence);
      events.onPaired(channel);
      leavePipeline();
    } else if (message instanceof RelayMessage.Refused refused) {
      stopListening();
      channel.close();
      if (refused.mayRetry()) {
        events.onInterrupted(refused.reason());
      } else {
        events.onRefused(refused.reason());
      }
    } else {
      throw outOfTurn();
    }
  }

  @Override
  void onBroken(@Nullable Throwable cause) {
    if (cause instanceof ProtocolException) {
      events.onRefused(
          "what listens there is not a relay of this gridspan, since it sent "
              + cause.getMessage()
              + "; check the address");
    } else if (cause instanceof ReadTimeoutException) {
      events.onInterrupted("nothing came from it for " + silenceSeconds + " s");
    } else {
      events.onInterrupted(cause == null ? "it hung up" : Network.describe(cause));
    }
  }
}
