package io.gridspan.gateway.guest;

import io.gridspan.core.guest.GuestMessage;
import io.gridspan.core.guest.GuestMessage.Reason;
import io.gridspan.core.guest.TunnelMessage;
import io.gridspan.gateway.net.Timer;
import io.gridspan.gateway.wire.Endpoints;
import io.gridspan.gateway.wire.Frames;
import io.gridspan.gateway.wire.ProtocolException;
import io.gridspan.gateway.wire.Router;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A job's portable ranks, from their attachment to the news of their loss. Whatever one of them
 * does wrong ends only that one. Everything here runs on the network's thread.
 */
public final class Guests {
  static final int MAX_ATTACHED = GuestMessage.MAX_RANKS;
  static final Duration TICK = Duration.ofMillis(500);

  /** How long the end of a job waits for its guests' last output. */
  static final Duration LAST_WORDS = Duration.ofSeconds(1);

  private static final long MAX_BACKLOG_BYTES = 512 << 20;
  private static final String JOB_ENDED = "the job has ended";
  private static final String REMOVED = "the job's owner removed it";

  private final Router router;
  private final Timer timer;
  private final Duration patience;
  private final GuestLog log;
  private final Printing printing;
  private final Channels channels = new Channels();
  private final Guest.Host host = new Host();
  private final Map<Integer, Guest> byId = new LinkedHashMap<>();
  private final Map<String, Guest> bySecret = new HashMap<>();
  private final Set<String> removedSecrets = new HashSet<>();
  private final CompletableFuture<Void> allGone = new CompletableFuture<>();
  private int joins;
  private boolean started;
  private boolean finishing;

  public Guests(Router router, Timer timer, Duration patience, GuestLog log) {
    this.router = router;
    this.timer = timer;
    this.patience = patience;
    this.log = log;
    this.printing = new Printing(log);
    timer.after(TICK, this::onTick);
  }

  /** All fixed ranks can be reached now. */
  public void start() {
    started = true;
    byId.values().forEach(Guest::welcome);
  }

  /**
   * Completes when every guest has gone. After a success they have a moment to end by themselves.
   */
  public CompletableFuture<Void> finish(boolean succeeded) {
    finishing = true;
    if (succeeded && started && !byId.isEmpty()) {
      byId.values().forEach(Guest::onJobOver);
      timer.after(LAST_WORDS, this::endAll);
    } else {
      endAll();
    }
    return allGone;
  }

  void onConnected(Consumer<TunnelMessage> portal) {
    channels.startOver(portal);
  }

  void onMessage(TunnelMessage message) {
    if (message instanceof TunnelMessage.Pass pass) {
      onPass(pass);
    } else if (message instanceof TunnelMessage.Close close) {
      channels
          .forget(close.channel())
          .filter(guest -> close.onPurpose())
          .ifPresent(guest -> end(guest, Reason.OVER, ""));
    } else if (message instanceof TunnelMessage.Remove remove) {
      Guest guest = byId.get(remove.id());
      if (guest != null) {
        removedSecrets.add(guest.secret());
        end(guest, Reason.REMOVED, REMOVED);
      }
    }
    router.flush();
  }

  private void onPass(TunnelMessage.Pass pass) {
    int channel = pass.channel();
    try {
      GuestMessage message = GuestMessage.decode(pass.message());
      Guest guest = channels.guestOn(channel).orElse(null);
      if (guest != null) {
        onGuestMessage(guest, message);
      } else if (message instanceof GuestMessage.Attach attach) {
        onAttach(channel, attach);
      } else {
        // Mostly what was on its way when the channel was closed.
        channels.close(channel);
      }
    } catch (ProtocolException | IllegalArgumentException e) {
      String cause = "it sent " + e.getMessage();
      channels
          .guestOn(channel)
          .ifPresentOrElse(
              guest -> end(guest, Reason.REFUSED, cause),
              () -> channels.turnAway(channel, Reason.REFUSED, cause));
    }
  }

  private void onGuestMessage(Guest guest, GuestMessage message) {
    if (message instanceof GuestMessage.Bytes bytes) {
      guest.onBytes(bytes);
    } else if (message instanceof GuestMessage.Leave) {
      guest.askToLeave();
    } else if (message instanceof GuestMessage.Detach detach) {
      end(guest, Reason.OVER, detach.cause());
    } else {
      throw new ProtocolException("a message out of turn");
    }
  }

  private void onAttach(int channel, GuestMessage.Attach attach) {
    Guest known = bySecret.get(attach.secret());
    if (attach.version() != GuestMessage.VERSION) {
      channels.turnAway(channel, Reason.REFUSED, "the job runs another version of gridspan");
    } else if (known != null) {
      channels.assign(channel, known);
      known.resume(attach.received(), patience);
    } else if (finishing) {
      channels.turnAway(channel, Reason.OVER, JOB_ENDED);
    } else if (removedSecrets.contains(attach.secret())) {
      channels.turnAway(channel, Reason.REMOVED, REMOVED);
    } else if (attach.resume()) {
      channels.turnAway(channel, Reason.LOST, "the job has given this rank up as lost");
    } else if (endpoints().count() + attach.ranks() > MAX_ATTACHED
        || joins + attach.ranks() > Endpoints.MAX_JOINS) {
      channels.turnAway(
          channel,
          Reason.REFUSED,
          "the job is full: it takes %d portable ranks at a time, and %d in all"
              .formatted(MAX_ATTACHED, Endpoints.MAX_JOINS));
    } else {
      admit(channel, attach);
    }
  }

  private void admit(int channel, GuestMessage.Attach attach) {
    Guest guest = new Guest(router.endpoints().fixed() + joins, attach, host, router, printing);
    joins += attach.ranks();
    byId.put(guest.id(), guest);
    bySecret.put(guest.secret(), guest);
    guest.endpoints().forEach(endpoint -> router.addGuest(endpoint, guest.target(endpoint)));
    channels.assign(channel, guest);
    guest.resume(0, patience);
    if (started) {
      guest.welcome();
    }
  }

  private IntStream endpoints() {
    return List.copyOf(byId.values()).stream().flatMapToInt(Guest::endpoints);
  }

  /** Silence is counted in ticks, not by the clock, so a pause of this process blames nobody. */
  private void onTick() {
    for (Guest guest : List.copyOf(byId.values())) {
      if (guest.onTime(TICK).compareTo(patience) > 0) {
        end(guest, Reason.LOST, "nothing came from it for " + patience.toSeconds() + " s");
      }
    }
    while (byId.values().stream().mapToLong(Guest::queuedBytes).sum() > MAX_BACKLOG_BYTES) {
      Guest slowest =
          byId.values().stream().max(Comparator.comparingLong(Guest::queuedBytes)).orElseThrow();
      end(slowest, Reason.LOST, "it was the furthest behind when 512 MiB waited for guests");
    }
    if (!allGone.isDone()) {
      timer.after(TICK, this::onTick);
    }
  }

  private void endAll() {
    List.copyOf(byId.values()).forEach(guest -> end(guest, Reason.OVER, ""));
    allGone.complete(null);
  }

  /** The cause is empty where there is nothing for the job's owner to know. */
  private void end(Guest guest, Reason reason, String cause) {
    if (byId.remove(guest.id()) == null) {
      return;
    }
    bySecret.remove(guest.secret());
    guest.close();
    guest.endpoints().forEach(router::removeGuest);
    channels.dismiss(
        guest, reason, !cause.isEmpty() ? cause : finishing ? JOB_ENDED : "it has left");
    if (!cause.isEmpty()) {
      log.say(guest.title() + " is gone: " + cause);
    }
    if (finishing && byId.isEmpty()) {
      allGone.complete(null);
    }
    if (guest.hasSpoken()) {
      // Later, since the router may be in the middle of a frame.
      timer.after(Duration.ZERO, () -> guest.endpoints().forEach(this::announceLoss));
    }
  }

  /** Rank 0 hears first, so that it knows by the time that anyone else can have told it. */
  private void announceLoss(int lost) {
    if (finishing) {
      return;
    }
    for (int rank = 0; rank < router.endpoints().fixed(); rank++) {
      tellLoss(lost, rank);
    }
    endpoints().forEach(guest -> tellLoss(lost, guest));
    router.flush();
  }

  private void tellLoss(int lost, int endpoint) {
    ByteBuf frame = Frames.of(Frames.MESSAGE_CHANNEL, Frames.LOST, lost, endpoint, new byte[0]);
    router.onFrame(frame, 0, frame.readableBytes());
  }

  private final class Host implements Guest.Host {
    @Override
    public void send(Guest guest, GuestMessage message) {
      channels.send(guest, message);
    }

    @Override
    public void end(Guest guest, Reason reason, String cause) {
      Guests.this.end(guest, reason, cause);
    }
  }
}
