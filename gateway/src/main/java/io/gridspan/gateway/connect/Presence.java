package io.gridspan.gateway.connect;

import java.time.Duration;
import java.util.BitSet;

/** Which sites' ranks can be reached from this one, and when each last went. */
final class Presence {
  /** How long a site that is up may take to be linked. */
  static final Duration LINK_TIME = Duration.ofSeconds(5);

  private final int count;
  private final BitSet present = new BitSet();

  /** Linked, but without ranks. */
  private final BitSet closed = new BitSet();

  private final BitSet ended = new BitSet();

  /** Not linked yet, while this site is so young that they may be up all the same. */
  private final BitSet expected = new BitSet();

  private final long[] lastDeparture;
  private long departures;

  Presence(int count, int self) {
    this.count = count;
    lastDeparture = new long[count];
    expected.set(0, count);
    onLinkUp(self);
  }

  void onLinkUp(int site) {
    present.set(site);
    expected.clear(site);
  }

  void onDeparture(int site) {
    present.clear(site);
    closed.set(site);
    lastDeparture[site] = ++departures;
  }

  void onLinkDown(int site) {
    closed.clear(site);
  }

  /** It will not be started again, though its last frames may still be on their way. */
  void onEnded(int site) {
    ended.set(site);
    expected.clear(site);
  }

  void onLinkTimeOver() {
    expected.clear();
  }

  int count() {
    return count;
  }

  boolean isPresent(int site) {
    return present.get(site);
  }

  /** Whether it is absent, and a link to it would change that. */
  boolean mayAppear(int site) {
    return !present.get(site) && !closed.get(site) && !ended.get(site);
  }

  boolean expectsSites() {
    return !expected.isEmpty();
  }

  boolean isAloneForGood() {
    return ended.cardinality() == count - 1 && present.cardinality() == 1;
  }

  long departures() {
    return departures;
  }

  boolean hasGoneSince(int site, long earlierDepartures) {
    return lastDeparture[site] > earlierDepartures;
  }
}
