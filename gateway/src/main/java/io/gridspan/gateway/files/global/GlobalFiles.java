package io.gridspan.gateway.files.global;

import io.gridspan.core.job.Sites;
import io.gridspan.gateway.files.wire.Fault;
import io.gridspan.gateway.files.wire.FileMessage;
import io.gridspan.gateway.files.wire.Op;
import io.gridspan.gateway.wire.ProtocolException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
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

  private enum Presence {
    AWAITED,
    RUNNING,
    /** Its ranks have ended, and it may still publish. */
    ENDED,
    /** Its link broke while its ranks ran, so it may come back for its loans. */
    LOST,
    GONE
  }

  private static final long QUIET_NS = 5_000_000_000L;

  private final Sites sites;
  private final int self;
  private final Duration patience;
  private final Publisher publisher;
  private final Post post;
  private final LongSupplier nanos;
  private final Consumer<String> log;
  private final Presence[] presence;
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
    this.patience = patience;
    this.publisher = publisher;
    this.post = post;
    this.nanos = nanos;
    this.log = log;
    lostNs = new long[sites.count()];
    presence = new Presence[sites.count()];
    Arrays.fill(presence, Presence.AWAITED);
    presence[self] = Presence.RUNNING;
  }

  public static boolean takes(FileMessage message) {
    return !message.op.isReply() && message.has(FileMessage.GLOBAL);
  }

  public boolean isLinked(int site) {
    return presence[site] == Presence.RUNNING || presence[site] == Presence.ENDED;
  }

  public void onLinkUp(int site) {
    presence[site] = Presence.RUNNING;
    leaving.clear(site);
    if (presence[self] == Presence.ENDED) {
      sayEnded(site);
    }
    List.copyOf(searches).forEach(search -> search.ask(site));
  }

  /** A get before the link was up has taken its own site's file, and met no error. */
  public void warnOfNamesSharedWith(int site) {
    for (String name : publisher.names()) {
      post.ask(
          site,
          lookup(name),
          answer -> {
            if (isFound(answer)) {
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
    if (presence[site] == Presence.RUNNING && !leaving.get(site) && !finished.get(site)) {
      presence[site] = Presence.LOST;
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
    presence[self] = Presence.ENDED;
    endedNs = nanos.getAsLong();
    onUnneeded = then;
    finished.set(self);
    publisher.onSiteLeft(self);
    for (int site = 0; site < presence.length; site++) {
      if (site != self && isLinked(site)) {
        sayEnded(site);
      }
    }
  }

  public void fromRank(FileMessage request, Consumer<FileMessage> reply) {
    if (request.op == Op.GET) {
      Search search = new Search(request, reply);
      searches.add(search);
      for (int site = 0; site < presence.length; site++) {
        search.ask(site);
      }
    } else if (request.home() >= 0 && request.home() < presence.length) {
      ask(request.home(), request, reply);
    } else {
      throw new ProtocolException("a request for a global file at site " + request.home());
    }
  }

  public void fromSite(int site, FileMessage request, Consumer<FileMessage> reply) {
    if (request.op == Op.ENDED) {
      presence[site] = Presence.ENDED;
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
    List.copyOf(searches).forEach(search -> search.advance(nowNs));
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
    BitSet others = sitesThatAre(Presence.AWAITED);
    others.or(possibleBorrowers());
    return others.isEmpty() ? Optional.empty() : Optional.of(namesOf(others));
  }

  public void close() {
    publisher.close();
  }

  private boolean isNeeded(long nowNs) {
    boolean awaitsSite = !sitesThatAre(Presence.AWAITED).isEmpty() && isWithin(endedNs, nowNs);
    return publisher.hasFiles()
        && (publisher.isMerging() || awaitsSite || !possibleBorrowers().isEmpty());
  }

  private BitSet possibleBorrowers() {
    BitSet found = sitesThatAre(Presence.RUNNING);
    found.or(sitesThatAre(Presence.LOST));
    return found;
  }

  private long ranksLeft() {
    return IntStream.range(0, presence.length)
        .filter(site -> !finished.get(site))
        .mapToLong(site -> sites.get(site).ranks())
        .sum();
  }

  private void giveUpOnLostSites(long nowNs) {
    for (int site = 0; site < presence.length; site++) {
      if (presence[site] == Presence.LOST && !isWithin(lostNs[site], nowNs)) {
        forget(site);
        if (publisher.hasFiles()) {
          log.accept(
              "site %s did not come back in %d s, so site %s takes no release of its copies"
                  .formatted(sites.name(site), patience.toSeconds(), sites.name(self)));
        }
      }
    }
  }

  private void forget(int site) {
    presence[site] = Presence.GONE;
    publisher.onSiteLeft(site);
  }

  private static FileMessage lookup(String name) {
    return new FileMessage(Op.LOOKUP).detail(FileMessage.GLOBAL).words(name);
  }

  private static boolean isFound(FileMessage answer) {
    return !answer.isFailure() && answer.value() != 0;
  }

  private boolean isWithin(long sinceNs, long nowNs) {
    return nowNs - sinceNs <= patience.toNanos();
  }

  private BitSet sitesThatAre(Presence wanted) {
    BitSet found = new BitSet();
    for (int site = 0; site < presence.length; site++) {
      found.set(site, presence[site] == wanted);
    }
    return found;
  }

  private String namesOf(BitSet some) {
    return some.stream().mapToObj(sites::name).collect(Collectors.joining(" and "));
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

  /** A rank's {@code GET}, until it is answered. First the sites are asked which has the name. */
  private final class Search {
    private final FileMessage request;
    private final Consumer<FileMessage> reply;
    private final long sinceNs = nanos.getAsLong();
    private final BitSet publishers = new BitSet();
    private int unanswered;
    private boolean isConcluded;
    private boolean hasExplained;

    Search(FileMessage request, Consumer<FileMessage> reply) {
      this.request = request;
      this.reply =
          answer -> {
            searches.remove(this);
            reply.accept(answer);
          };
    }

    void ask(int site) {
      if (!isConcluded && isLinked(site)) {
        unanswered++;
        GlobalFiles.this.ask(
            site,
            lookup(request.word(0)),
            answer -> {
              unanswered--;
              publishers.set(site, isFound(answer));
            });
      }
    }

    void advance(long nowNs) {
      if (!isConcluded && isOver(nowNs)) {
        isConcluded = true;
        conclude();
      } else if (!hasExplained && unanswered == 0 && nowNs - sinceNs > QUIET_NS) {
        hasExplained = true;
        log.accept(
            "site %s is waiting for %s '%s'"
                .formatted(sites.name(self), awaited(), request.word(0)));
      }
    }

    private String awaited() {
      if (!isConcluded) {
        return "site " + namesOf(sitesThatAre(Presence.AWAITED)) + ", which may publish";
      }
      return request.word(3).equals("1")
          ? "site " + namesOf(publishers) + " to lend"
          : "all " + request.word(3) + " applications to ask for their stripes of";
    }

    private boolean isOver(long nowNs) {
      return unanswered == 0
          && (!publishers.isEmpty()
              || sitesThatAre(Presence.AWAITED).isEmpty()
              || !isWithin(sinceNs, nowNs));
    }

    private void conclude() {
      if (publishers.cardinality() == 1) {
        GlobalFiles.this.ask(publishers.nextSetBit(0), request, reply);
      } else {
        reply.accept(FileMessage.failure(publishers.isEmpty() ? unknown() : ambiguous()));
      }
    }

    private Fault unknown() {
      BitSet awaited = sitesThatAre(Presence.AWAITED);
      BitSet gone = sitesThatAre(Presence.GONE);
      gone.or(sitesThatAre(Presence.LOST));
      String text = "no site publishes '" + request.word(0) + "'; see --publish";
      if (!awaited.isEmpty()) {
        text += ". Site %s did not come in %d s".formatted(namesOf(awaited), patience.toSeconds());
      }
      if (!gone.isEmpty()) {
        text += ". Site " + namesOf(gone) + " is gone";
      }
      return new Fault(Fault.NO_SUCH_FILE, text);
    }

    private Fault ambiguous() {
      return new Fault(
          Fault.BAD_FILE,
          "sites %s all publish '%s'; name the one that has it, as in --publish NAME@SITE=PATH"
              .formatted(namesOf(publishers), request.word(0)));
    }
  }
}
