package io.gridspan.gateway.files.global;

import io.gridspan.core.job.Sites;
import io.gridspan.gateway.files.global.Attendance.Presence;
import io.gridspan.gateway.files.wire.FileMessage;
import io.gridspan.gateway.files.wire.Op;
import io.gridspan.gateway.wire.ProtocolException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One site's part in global files: it finds the site that publishes a name, passes requests there,
 * and knows when no other site can need this one. It is for one thread.
 */
public final class GlobalFiles {
  /** The way to another site. Every request is answered, if only by a failure. */
  public interface Post {
    void ask(int site, FileMessage request, Consumer<FileMessage> onReply);
  }

  /** How long a wait may last before it is explained, or taken for hopeless. */
  static final long QUIET_NS = 5_000_000_000L;

  private final Sites sites;
  private final int self;
  private final Publisher publisher;
  private final Post post;
  private final LongSupplier nanos;
  private final Consumer<String> log;
  private final Attendance attendance;
  private final long[] lostNs;

  /** The sites that have announced the end of their link. */
  private final BitSet leaving = new BitSet();

  /** The sites whose ranks have ended and cannot be started again. */
  private final BitSet finished = new BitSet();

  private final List<Search> searches = new ArrayList<>();
  private @Nullable Runnable onUnneeded;
  private long endedNs;

  public GlobalFiles(
      Sites sites,
      int self,
      Duration patience,
      Publisher publisher,
      Post post,
      LongSupplier nanos,
      Consumer<String> log) {
    this.sites = sites;
    this.self = self;
    this.publisher = publisher;
    this.post = post;
    this.nanos = nanos;
    this.log = log;
    lostNs = new long[sites.count()];
    attendance = new Attendance(sites, self, patience);
  }

  public static boolean takes(FileMessage message) {
    return !message.op.isReply() && message.has(FileMessage.GLOBAL);
  }

  public boolean isLinked(int site) {
    return attendance.isLinked(site);
  }

  public void onLinkUp(int site) {
    attendance.set(site, Presence.RUNNING);
    leaving.clear(site);
    if (attendance.of(self) == Presence.ENDED) {
      sayEnded(site);
    }
    openSearches().forEach(search -> search.ask(site));
  }

  /** A get before the link was up has taken its own site's file, and met no error. */
  public void warnOfNamesSharedWith(int site) {
    for (String name : publisher.names()) {
      post.ask(
          site,
          Search.lookup(name),
          answer -> {
            if (Search.isFound(answer)) {
              log.accept(
                  ("sites %s and %s both publish '%s', so a get may have taken either file; name"
                          + " the one that has it, as in --publish NAME@SITE=PATH")
                      .formatted(sites.name(self), sites.name(site), name));
            }
          });
    }
  }

  /** Its link is down. */
  public void onSiteGone(int site) {
    if (attendance.of(site) == Presence.RUNNING && !leaving.get(site) && !finished.get(site)) {
      attendance.set(site, Presence.LOST);
      lostNs[site] = nanos.getAsLong();
      publisher.onLinkLost(site);
    } else {
      forget(site);
    }
  }

  public void onSiteLeaving(int site) {
    leaving.set(site);
    if (!isLinked(site)) {
      forget(site);
    }
  }

  /** Its ranks have ended for good. It may still publish. */
  public void onSiteFinished(int site) {
    finished.set(site);
  }

  /** This site's ranks have ended. The task runs once no other site can need its files. */
  public void afterRanks(Runnable then) {
    attendance.set(self, Presence.ENDED);
    endedNs = nanos.getAsLong();
    onUnneeded = then;
    finished.set(self);
    publisher.onSiteLeft(self);
    for (int site = 0; site < sites.count(); site++) {
      if (site != self && isLinked(site)) {
        sayEnded(site);
      }
    }
  }

  public void fromRank(FileMessage request, Consumer<FileMessage> reply) {
    if (request.op == Op.GET) {
      Search search = new Search(request, reply, attendance, this::ask, log, nanos.getAsLong());
      searches.add(search);
      for (int site = 0; site < sites.count(); site++) {
        search.ask(site);
      }
    } else if (request.home() >= 0 && request.home() < sites.count()) {
      ask(request.home(), request, reply);
    } else {
      throw new ProtocolException("a request for a global file at site " + request.home());
    }
  }

  public void fromSite(int site, FileMessage request, Consumer<FileMessage> reply) {
    if (request.op == Op.ENDED) {
      attendance.set(site, Presence.ENDED);
      publisher.onSiteLeft(site);
      reply.accept(FileMessage.answer());
    } else {
      publisher.handle(site, request, nanos.getAsLong(), reply);
    }
  }

  /** Does what is due. It is to be called after each batch of events, and as time passes. */
  public void advance() {
    long nowNs = nanos.getAsLong();
    publisher.advance(nowNs);
    if (!finished.isEmpty()) {
      // Not at once, since another thread of a rank that waits may be about to ask.
      publisher.cancelHopeless(ranksLeft(), nowNs - QUIET_NS);
    }
    giveUpOnLostSites(nowNs);
    openSearches().forEach(search -> search.advance(nowNs));
    Runnable then = onUnneeded;
    if (then != null && !isNeeded(nowNs)) {
      onUnneeded = null;
      then.run();
    }
  }

  /** The sites for whose sake this one stays, once that has lasted long enough to puzzle a user. */
  public Optional<String> reasonToStay() {
    if (onUnneeded == null || nanos.getAsLong() - endedNs < QUIET_NS) {
      return Optional.empty();
    }
    BitSet others = attendance.sitesThatAre(Presence.AWAITED);
    others.or(possibleBorrowers());
    return others.isEmpty() ? Optional.empty() : Optional.of(attendance.namesOf(others));
  }

  public void close() {
    publisher.close();
  }

  private List<Search> openSearches() {
    searches.removeIf(Search::isAnswered);
    return List.copyOf(searches);
  }

  private boolean isNeeded(long nowNs) {
    boolean awaitsSite = attendance.awaitsSite(endedNs, nowNs);
    return publisher.hasFiles()
        && (publisher.isMerging() || awaitsSite || !possibleBorrowers().isEmpty());
  }

  private BitSet possibleBorrowers() {
    return attendance.sitesThatAre(Presence.RUNNING, Presence.LOST);
  }

  private long ranksLeft() {
    return IntStream.range(0, sites.count())
        .filter(site -> !finished.get(site))
        .mapToLong(site -> sites.get(site).ranks())
        .sum();
  }

  private void giveUpOnLostSites(long nowNs) {
    for (int site = 0; site < sites.count(); site++) {
      if (attendance.of(site) == Presence.LOST
          && !attendance.isWithinPatience(lostNs[site], nowNs)) {
        forget(site);
        if (publisher.hasFiles()) {
          log.accept(
              "site %s did not come back in %d s, so site %s takes no release of its copies"
                  .formatted(
                      sites.name(site), attendance.patience().toSeconds(), sites.name(self)));
        }
      }
    }
  }

  private void forget(int site) {
    attendance.set(site, Presence.GONE);
    publisher.onSiteLeft(site);
  }

  private void sayEnded(int site) {
    post.ask(site, new FileMessage(Op.ENDED).detail(FileMessage.GLOBAL), unused -> {});
  }

  private void ask(int site, FileMessage request, Consumer<FileMessage> reply) {
    if (site == self) {
      publisher.handle(self, request, nanos.getAsLong(), reply);
    } else {
      post.ask(site, request, reply);
    }
  }
}
