package io.gridspan.gateway.link;

import io.gridspan.core.job.Address;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Another site: how it is called, and its link. Separate worlds may have one link after another.
 */
final class Peer implements Link.Owner {
  private static final SecureRandom RANDOM = new SecureRandom();

  private static final String FORGOTTEN = "its gateway has given up the link, or was started again";

  /** A call that began in an outage must not outlast it by much, as TCP's retries would. */
  private static final Duration REJOIN_DEADLINE = Duration.ofSeconds(3);

  private final int site;
  private final Mesh.Shared shared;
  private final Absence absence;
  private final Tally tally = new Tally();
  private @Nullable Dialler dialler;
  private @Nullable Link link;

  /** Names this end of the present or next link. Never 0. */
  private long token = RANDOM.nextLong() | 1;

  /**
   * Open while a hello that asks for a new link awaits its answer. The other end may have made the
   * link by then, and would take it for an outage if this one went away without a word.
   */
  private CompletableFuture<Void> offer = CompletableFuture.completedFuture(null);

  /** Open while the last words on a link that has ended may still be unread. */
  private CompletableFuture<Void> parting = CompletableFuture.completedFuture(null);

  Peer(int site, Mesh.Shared shared, Absence absence) {
    this.site = site;
    this.shared = shared;
    this.absence = absence;
  }

  int site() {
    return site;
  }

  String name() {
    return shared.settings().sites().name(site);
  }

  /** Null before the link, and after it. */
  @Nullable Link link() {
    return link;
  }

  Optional<Dialler> dialler() {
    return Optional.ofNullable(dialler);
  }

  Tally tally() {
    if (link != null) {
      link.count();
    }
    return tally;
  }

  void dialWith(Dialler own) {
    dialler = own;
    own.dial();
  }

  int wantedStreams() {
    return link != null ? link.wantedStreams() : absence.missing().contains(site) ? 1 : 0;
  }

  /** Returns what the caller completes when its hello has been answered, or cannot be. */
  CompletableFuture<Void> offerLink() {
    offer = new CompletableFuture<>();
    return offer;
  }

  CompletableFuture<Void> offer() {
    return offer;
  }

  /** Whether an answer from this site may make a link. */
  boolean isAwaited() {
    return absence.missing().contains(site) || !offer.isDone();
  }

  /** Completes when the link, even one that is only offered so far, has closed or is lost. */
  CompletableFuture<Void> close() {
    return offer.thenCompose(unused -> link == null ? parting : link.close());
  }

  void closeAtOnce() {
    offer.complete(null);
    if (link != null) {
      link.closeAtOnce();
    }
  }

  /** For each step of a call. */
  Duration patience() {
    return link == null || (link.hasStreams() && !link.isDown())
        ? Mesh.HANDSHAKE_DEADLINE
        : REJOIN_DEADLINE;
  }

  LinkMessage.Place place(int stream) {
    return new LinkMessage.Place(token, link == null ? 0 : link.peerToken(), stream);
  }

  /** Judges a hello from this site, unless it simply asks for a new link. */
  Optional<Admission.Decision> judge(LinkMessage.Place place) {
    if (link != null && link.peerToken() == place.token()) {
      return Optional.of(new Admission.Accept(site, place));
    }
    if (place.token() == 0) {
      if (link != null) {
        link.loseWhenDrained("its gateway was killed");
      }
      return Optional.of(new Admission.HangUp());
    }
    if (place.peerToken() != 0 && place.peerToken() != token) {
      return Optional.of(new Admission.Outdated(FORGOTTEN));
    }
    // The next life of that site is to meet the next life of this one, and not be refused.
    return onStranger(FORGOTTEN) && !shared.settings().separate()
        ? Optional.of(new Admission.HangUp())
        : Optional.empty();
  }

  /**
   * What speaks for this site knows nothing of the link. While a stream works, that is a double of
   * it. Returns whether the link has ended over this.
   */
  boolean onStranger(String why) {
    if (link == null || link.hasStreams()) {
      return false;
    }
    link.lose(why);
    return true;
  }

  void add(LinkMessage.Place place, LinkConnection connection) {
    if (link != null) {
      link.add(place.stream(), connection);
      return;
    }
    Optional<Address> relay = dialler().flatMap(Dialler::relay);
    Link made = new Link(site, place.token(), shared, tally, relay, this);
    link = made;
    absence.onLinkUp(site);
    made.add(place.stream(), connection);
    shared.events().onLinkUp(site, made.frames());
    onStreamsWanted();
  }

  @Override
  public void onStreamsWanted() {
    dialler().ifPresent(Dialler::dial);
  }

  @Override
  public void onLost(String message, CompletableFuture<Void> closed) {
    parting = closed;
    link = null;
    token = RANDOM.nextLong() | 1;
    absence.onLinkEnded(site);
    shared.events().onSiteLost(site, message);
  }
}
