package io.gridspan.gateway.site;

import io.gridspan.core.job.Outcome;
import io.gridspan.gateway.link.LinkMessage;
import io.gridspan.gateway.net.Timer;
import io.gridspan.gateway.wire.ProtocolException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One site's part in agreeing on when a job starts and how it ends.
 *
 * <p>A site that fails, or hears of a failure, tells every other site and waits for each one's word
 * in turn. So all sites see every failure that was the first at some site, and pick the same one.
 */
final class Agreement implements Course {
  /** How long a failed site waits for the others' word, and for those that are not linked yet. */
  static final Duration LINGER = Duration.ofSeconds(2);

  /** What the agreement makes its gateway do. */
  interface Actions {
    void send(int site, LinkMessage message);

    void welcomeRanks();

    void stopRanks();

    /** The ranks have all exited, and the launcher is about to see a status that is not zero. */
    void expectLauncherComplaints();

    /** Whether this site's ranks are past needing any other site. */
    boolean ranksFinalized();

    void end(Outcome outcome);
  }

  private final int self;
  private final Timer timer;
  private final Actions actions;
  private final List<SiteState> sites = new ArrayList<>();
  private final SiteState here;

  /** Repeated to a site that is linked later. */
  private final List<LinkMessage> announced = new ArrayList<>();

  private boolean entered;
  private boolean welcomed;
  private @Nullable String skippedRank;
  private LinkMessage.@Nullable Failed failure;
  private boolean awaitUnlinked = true;
  private boolean ended;

  Agreement(int siteCount, int self, Timer timer, Actions actions) {
    this.self = self;
    this.timer = timer;
    this.actions = actions;
    for (int site = 0; site < siteCount; site++) {
      sites.add(new SiteState());
    }
    here = sites.get(self);
  }

  @Override
  public void onRankEntered() {
    entered = true;
    advance();
  }

  @Override
  public void onRanksReady() {
    here.ready = true;
    announce(new LinkMessage.Ready());
    advance();
  }

  @Override
  public void onRankSkipped(String rank) {
    if (skippedRank == null) {
      skippedRank = rank;
      announce(new LinkMessage.Skipped(rank));
      advance();
    }
  }

  @Override
  public void onRanksFinished(Outcome outcome) {
    if (failure == null) {
      here.finished = outcome;
      if (outcome.status() != 0) {
        actions.expectLauncherComplaints();
      }
      announce(new LinkMessage.Finished(outcome));
      advance();
    }
  }

  @Override
  public void onRankFailed(Outcome outcome) {
    failHere(outcome, false);
    advance();
  }

  @Override
  public void abandon(Outcome outcome) {
    awaitUnlinked = false;
    onRankFailed(outcome);
  }

  @Override
  public void onLinkUp(int site) {
    sites.get(site).linked = true;
    for (LinkMessage message : List.copyOf(announced)) {
      actions.send(site, message);
    }
  }

  @Override
  public void onMessage(int site, LinkMessage message) {
    SiteState there = sites.get(site);
    if (message instanceof LinkMessage.Ready) {
      there.ready = true;
    } else if (message instanceof LinkMessage.Skipped skipped) {
      skippedRank = skippedRank == null ? skipped.rank() : skippedRank;
    } else if (message instanceof LinkMessage.Finished finished) {
      there.finished = finished.outcome();
    } else if (message instanceof LinkMessage.Failed failed) {
      there.heardFailing = true;
      onFailure(failed);
    } else {
      throw new ProtocolException("a second handshake");
    }
    advance();
  }

  @Override
  public void onSiteLost(int site, String message) {
    if (site < 0) {
      abandon(Outcome.failure(message));
      return;
    }
    SiteState there = sites.get(site);
    there.lost = true;
    // A site leaves when it knows that all have finished, which this one may learn a moment later.
    if (there.finished == null || (here.finished == null && !actions.ranksFinalized())) {
      failHere(Outcome.failure(message), there.linked);
    }
    advance();
  }

  private void failHere(Outcome outcome, boolean lostSite) {
    // What happens here after a failure is its consequence.
    if (failure == null) {
      onFailure(new LinkMessage.Failed(self, lostSite, outcome));
    }
  }

  private void onFailure(LinkMessage.Failed news) {
    if (ended) {
      return;
    }
    if (failure != null) {
      boolean better =
          news.lostSite() != failure.lostSite()
              ? failure.lostSite()
              : news.origin() < failure.origin();
      failure = better ? news : failure;
      return;
    }
    failure = news;
    here.heardFailing = true;
    announce(news);
    actions.stopRanks();
    timer.after(LINGER, () -> end(Objects.requireNonNull(failure).outcome()));
  }

  private void advance() {
    if (entered && skippedRank != null) {
      failHere(Course.skipped(skippedRank), false);
    }
    if (failure != null) {
      if (all(site -> site.heardFailing || site.lost || !(site.linked || awaitUnlinked))) {
        end(failure.outcome());
      }
    } else if (all(site -> site.finished != null)) {
      end(combinedOutcome());
    } else if (!welcomed && all(site -> site.ready)) {
      welcomed = true;
      actions.welcomeRanks();
    }
  }

  private Outcome combinedOutcome() {
    for (SiteState site : sites) {
      if (site.finished != null && site.finished.status() != 0) {
        return site.finished;
      }
    }
    return entered
        ? Outcome.SUCCESS
        : new Outcome(
            0,
            "warning: no rank called MPI_Init of a shared MPI library, so nothing spanned sites");
  }

  private boolean all(Predicate<SiteState> condition) {
    for (SiteState site : sites) {
      if (!condition.test(site)) {
        return false;
      }
    }
    return true;
  }

  private void announce(LinkMessage message) {
    announced.add(message);
    for (int site = 0; site < sites.size(); site++) {
      if (sites.get(site).linked && !sites.get(site).lost) {
        actions.send(site, message);
      }
    }
  }

  private void end(Outcome outcome) {
    if (!ended) {
      ended = true;
      actions.end(outcome);
    }
  }

  private static final class SiteState {
    boolean linked;
    boolean lost;
    boolean ready;
    boolean heardFailing;
    @Nullable Outcome finished;
  }
}
