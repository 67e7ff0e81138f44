package io.gridspan.gateway.link;

import io.gridspan.core.job.Address;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Another site: how it is called, and its link. Separate worlds may have one link after another.
 */
final class Peer implements Link.Owner {
  private static final SecureRandom RANDOM = new SecureRandom();

  /** A call that began in an outage must not outlast it by much. */
  private static final Duration REJOIN_DEADLINE = Duration.ofSeconds(4);

  private final int site;
  private final Mesh.Shared shared;
  private final Set<Integer> missing;
  private final Runnable onLinkEnded;
  private final Tally tally = new Tally();
  private @Nullable Dialler dialler;
  private @Nullable Link link;

  /** Names this end of the present or next link. Never 0. */
  private long token = RANDOM.nextLong() | 1;

  Peer(int site, Mesh.Shared shared, Set<Integer> missing, Runnable onLinkEnded) {
    this.site = site;
    this.shared = shared;
    this.missing = missing;
    this.onLinkEnded = onLinkEnded;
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
    return link != null ? link.wantedStreams() : missing.contains(site) ? 1 : 0;
  }

  Duration handshakeDeadline() {
    return link == null || link.hasStreams() ? Mesh.HANDSHAKE_DEADLINE : REJOIN_DEADLINE;
  }

  LinkMessage.Place place(int stream) {
    return new LinkMessage.Place(token, link == null ? 0 : link.peerToken(), stream);
  }

  /** Whether a hello from this site is for the link that is up. */
  boolean isRejoinedBy(LinkMessage.Place place) {
    return link != null && link.peerToken() == place.token();
  }

  /** Whether a hello is for a link that this end has given up, or never had. */
  boolean hasForgotten(LinkMessage.Place place) {
    return place.peerToken() != 0 && place.peerToken() != token;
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
    missing.remove(site);
    made.add(place.stream(), connection);
    shared.events().onLinkUp(site, made.frames());
    onStreamsWanted();
  }

  @Override
  public void onStreamsWanted() {
    dialler().ifPresent(Dialler::dial);
  }

  @Override
  public void onLost(String message) {
    link = null;
    token = RANDOM.nextLong() | 1;
    onLinkEnded.run();
    shared.events().onSiteLost(site, message);
  }
}
