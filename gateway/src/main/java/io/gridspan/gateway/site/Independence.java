package io.gridspan.gateway.site;

import io.gridspan.core.job.Outcome;
import io.gridspan.gateway.link.LinkMessage;
import io.gridspan.gateway.net.Timer;
import io.gridspan.gateway.wire.ProtocolException;
import java.util.BitSet;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The course of a site that is a world of its own. It starts and ends with its own ranks, and in
 * the end waits only until the others have read what it sent.
 */
final class Independence implements Course {
  /** What it makes its gateway do, beside what an agreement does. */
  interface Actions extends Agreement.Actions {
    /**
     * Tells the other sites the outcome, and asks each to close its link. Completes when no further
     * link can come up.
     */
    CompletableFuture<Void> leave(Outcome outcome);
  }

  private final Timer timer;
  private final Actions actions;
  private final BitSet linked = new BitSet();
  private boolean entered;
  private @Nullable String skippedRank;
  private @Nullable Outcome outcome;
  private boolean failed;
  private boolean linking = true;
  private boolean ended;

  Independence(Timer timer, Actions actions) {
    this.timer = timer;
    this.actions = actions;
  }

  @Override
  public void onRankEntered() {
    entered = true;
    checkSkipped();
  }

  @Override
  public void onRanksReady() {
    if (!failed) {
      actions.welcomeRanks();
    }
  }

  @Override
  public void onRankSkipped(String rank) {
    skippedRank = skippedRank == null ? rank : skippedRank;
    checkSkipped();
  }

  @Override
  public void onRanksFinished(Outcome own) {
    if (outcome == null) {
      if (own.status() != 0) {
        actions.expectLauncherComplaints();
      }
      leave(own);
    }
  }

  /** May follow the ranks' end, as a signal does while a slow link takes their last frames. */
  @Override
  public void onRankFailed(Outcome own) {
    if (!failed && !ended) {
      failed = true;
      actions.stopRanks();
      timer.after(Agreement.LINGER, () -> end(own));
      leave(own);
    }
  }

  @Override
  public void abandon(Outcome own) {
    onRankFailed(own);
  }

  @Override
  public void onLinkUp(int site) {
    linked.set(site);
  }

  @Override
  public void onMessage(int site, LinkMessage message) {
    throw new ProtocolException("a message that separate worlds have no use for");
  }

  @Override
  public void onSiteLost(int site, String message) {
    linked.clear(site);
    advance();
  }

  private void checkSkipped() {
    if (entered && skippedRank != null) {
      onRankFailed(Course.skipped(skippedRank));
    }
  }

  private void leave(Outcome own) {
    outcome = own;
    actions.leave(own).thenRun(this::onLinkingOver);
  }

  private void onLinkingOver() {
    linking = false;
    advance();
  }

  private void advance() {
    if (outcome != null && !linking && linked.isEmpty()) {
      end(outcome);
    }
  }

  private void end(Outcome own) {
    if (!ended) {
      ended = true;
      actions.end(own);
    }
  }
}
