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
    GONE
  }

  private static final long QUIET_STAY_NS = 5_000_000_000L;

  private final Sites sites;
  private final int self;
  private final Duration patience;
  private final Publisher publisher;
  private final Post post;
  private final LongSupplier nanos;
  private final Presence[] presence;
  private final List<Search> searches = new ArrayList<>();
  private @Nullable Runnable onUnneeded;
  private long endedNs;

  public GlobalFiles(
      Sites sites,
      int self,
      Duration patience,
      Publisher publisher,
      Post post,
      LongSupplier nanos) {
    this.sites = sites;
    this.self = self;
    this.patience = patience;
    this.publisher = publisher;
    this.post = post;
    this.nanos = nanos;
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
    if (presence[self] == Presence.ENDED) {
      sayEnded(site);
    }
    List.copyOf(searches).forEach(search -> search.ask(site));
  }

  public void onSiteGone(int site) {
    presence[site] = Presence.GONE;
    publisher.onSiteLeft(site);
  }

  /** This site's ranks have ended. The task runs once no other site can need its files. */
  public void afterRanks(Runnable then) {
    presence[self] = Presence.ENDED;
    endedNs = nanos.getAsLong();
    onUnneeded = then;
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
    for (Search search : List.copyOf(searches)) {
      if (search.isOver(nowNs)) {
        searches.remove(search);
        search.conclude();
      }
    }
    Runnable then = onUnneeded;
    if (then != null && !isNeeded(nowNs)) {
      onUnneeded = null;
      then.run();
    }
  }

  /** The sites for whose sake this one stays, once that has lasted long enough to puzzle a user. */
  public Optional<String> reasonToStay() {
    if (onUnneeded == null || nanos.getAsLong() - endedNs < QUIET_STAY_NS) {
      return Optional.empty();
    }
    BitSet others = sitesThatAre(Presence.AWAITED);
    others.or(sitesThatAre(Presence.RUNNING));
    return others.isEmpty() ? Optional.empty() : Optional.of(namesOf(others));
  }

  public void close() {
    publisher.close();
  }

  private boolean isNeeded(long nowNs) {
    boolean awaitsSite = !sitesThatAre(Presence.AWAITED).isEmpty() && isWithin(endedNs, nowNs);
    return publisher.hasFiles()
        && (publisher.isMerging() || awaitsSite || !sitesThatAre(Presence.RUNNING).isEmpty());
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

  /** A rank's {@code GET}, while the sites are asked which of them has the name. */
  private final class Search {
    private final FileMessage request;
    private final Consumer<FileMessage> reply;
    private final long sinceNs = nanos.getAsLong();
    private final BitSet publishers = new BitSet();
    private int unanswered;

    Search(FileMessage request, Consumer<FileMessage> reply) {
      this.request = request;
      this.reply = reply;
    }

    void ask(int site) {
      if (isLinked(site)) {
        unanswered++;
        GlobalFiles.this.ask(
            site,
            new FileMessage(Op.LOOKUP).detail(FileMessage.GLOBAL).words(request.word(0)),
            answer -> {
              unanswered--;
              publishers.set(site, !answer.isFailure() && answer.value() != 0);
            });
      }
    }

    boolean isOver(long nowNs) {
      return unanswered == 0
          && (!publishers.isEmpty()
              || sitesThatAre(Presence.AWAITED).isEmpty()
              || !isWithin(sinceNs, nowNs));
    }

    void conclude() {
      if (publishers.cardinality() == 1) {
        GlobalFiles.this.ask(publishers.nextSetBit(0), request, reply);
      } else {
        reply.accept(FileMessage.failure(publishers.isEmpty() ? unknown() : ambiguous()));
      }
    }

    private Fault unknown() {
      BitSet awaited = sitesThatAre(Presence.AWAITED);
      BitSet gone = sitesThatAre(Presence.GONE);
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
