package io.gridspan.gateway.site;

import io.gridspan.core.job.Outcome;
import io.gridspan.gateway.rank.RankEvents;
import java.util.function.Consumer;

/** The ranks' events, with their end sent by way of the gateway, which may have more to do. */
record StagedRanks(RankEvents events, Runnable onFinalized, Consumer<Outcome> onFinished)
    implements RankEvents {
  @Override
  public void onRankEntered() {
    events.onRankEntered();
  }

  @Override
  public void onRanksReady() {
    events.onRanksReady();
  }

  @Override
  public void onRankSkipped(String rank) {
    events.onRankSkipped(rank);
  }

  @Override
  public void onRanksFinalized() {
    onFinalized.run();
  }

  @Override
  public void onRanksFinished(Outcome outcome) {
    onFinished.accept(outcome);
  }

  @Override
  public void onRankFailed(Outcome outcome) {
    events.onRankFailed(outcome);
  }
}
