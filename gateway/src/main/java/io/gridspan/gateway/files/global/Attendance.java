package io.gridspan.gateway.files.global;

import io.gridspan.core.job.Sites;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;

/** Where each site stands, from before its first link until it has gone for good. */
final class Attendance {
  enum Presence {
    AWAITED,
    RUNNING,
    /** Its ranks have ended, and it may still publish. */
    ENDED,
    /** Its link broke while its ranks ran, so it may come back for its loans. */
    LOST,
    GONE
  }

  private final Sites sites;
  private final int self;
  private final Duration patience;
  private final Presence[] presence;

  Attendance(Sites sites, int self, Duration patience) {
    this.sites = sites;
    this.self = self;
    this.patience = patience;
    presence = new Presence[sites.count()];
    Arrays.fill(presence, Presence.AWAITED);
    presence[self] = Presence.RUNNING;
  }

  Presence of(int site) {
    return presence[site];
  }

  void set(int site, Presence now) {
    presence[site] = now;
  }

  boolean isLinked(int site) {
    return presence[site] == Presence.RUNNING || presence[site] == Presence.ENDED;
  }

  BitSet sitesThatAre(Presence... wanted) {
    BitSet found = new BitSet();
    for (int site = 0; site < presence.length; site++) {
      found.set(site, List.of(wanted).contains(presence[site]));
    }
    return found;
  }

  /** How long a site that is not there is waited for. */
  Duration patience() {
    return patience;
  }

  boolean isWithinPatience(long sinceNs, long nowNs) {
    return nowNs - sinceNs <= patience.toNanos();
  }

  /** Whether some site has yet to come, and a wait that began then goes on. */
  boolean awaitsSite(long sinceNs, long nowNs) {
    return !sitesThatAre(Presence.AWAITED).isEmpty() && isWithinPatience(sinceNs, nowNs);
  }

  String ownName() {
    return sites.name(self);
  }

  String namesOf(BitSet some) {
    return some.stream().mapToObj(sites::name).collect(Collectors.joining(" and "));
  }
}
