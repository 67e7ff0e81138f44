package io.gridspan.gateway.link;

import io.gridspan.core.job.Sites;
import io.gridspan.gateway.wire.ProtocolException;
import java.util.Optional;
import java.util.Set;

/** Judges the hello of a gateway that has proved the job key. */
final class Admission {
  /** The answer to a hello. */
  sealed interface Decision {}

  record Accept(int site, LinkMessage.Place place) implements Decision {}

  /** The caller has no business here, and this job goes on without it. */
  record TurnAway(String reason) implements Decision {}

  /** The caller means a link that is over. */
  record Outdated(String reason) implements Decision {}

  /** The other end has brought news of its gateway's death, and needs no answer. */
  record HangUp() implements Decision {}

  /** The other end is of this run but cannot work with this site. Its index may be -1. */
  record Conflict(int site, String reason) implements Decision {}

  private final Sites sites;
  private final String here;
  private final Terms terms;

  Admission(Sites sites, int self, Terms terms) {
    this.sites = sites;
    this.here = sites.name(self);
    this.terms = terms;
  }

  LinkMessage.Hello helloTo(int site, LinkMessage.Place place) {
    return new LinkMessage.Hello(here, sites.name(site), place, terms);
  }

  /** The site of this job that the hello is from, if it is meant for this one; else -1. */
  int senderOf(LinkMessage.Hello hello) {
    boolean fits =
        hello.to().equals(here) && terms.conflictWith(here, hello.terms(), hello.from()).isEmpty();
    return fits ? sites.indexOf(hello.from()) : -1;
  }

  /** Judges the first message on a connection, given the sites that have no link yet. */
  Decision judge(LinkMessage message, Set<Integer> missing) {
    if (message instanceof LinkMessage.ForeignHello hello) {
      String theirs = hello.version() + " (link protocol " + hello.protocol() + ")";
      String reason = Terms.versionConflict(here, terms.version(), "another site", theirs);
      return missing.isEmpty() ? new TurnAway(reason) : new Conflict(-1, reason);
    }
    if (!(message instanceof LinkMessage.Hello hello)) {
      throw new ProtocolException("another message before the hello");
    }
    int site = sites.indexOf(hello.from());
    Optional<String> conflict = terms.conflictWith(here, hello.terms(), hello.from());
    if (conflict.isPresent()) {
      boolean awaited =
          terms.run().equals(hello.terms().run())
              && (site < 0 ? !missing.isEmpty() : missing.contains(site));
      return awaited ? new Conflict(site, conflict.get()) : new TurnAway(conflict.get());
    }
    if (!hello.to().equals(here)) {
      return new TurnAway(
          "site %s called for site %s but reached site %s; check the addresses"
              .formatted(hello.from(), hello.to(), here));
    }
    if (!missing.contains(site)) {
      return new TurnAway(
          "site %s is already part of the job at site %s; start each site once, with its own --as"
              .formatted(hello.from(), here));
    }
    return new Accept(site, hello.place());
  }
}
