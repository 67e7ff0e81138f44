package io.gridspan.gateway.connect;

import io.gridspan.gateway.connect.ConnectMessage.Answer;
import io.gridspan.gateway.connect.ConnectMessage.Op;
import io.gridspan.gateway.connect.ConnectMessage.Request;
import io.gridspan.gateway.connect.ConnectMessage.Verdict;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * Looks up or unpublishes a name: at this site, and then at all others. Names are not copied
 * between sites, so one that has been published is found however the caller learnt of that.
 */
final class NameCall extends Call {
  static final Duration PAUSE = Duration.ofMillis(50);

  private final BitSet asked = new BitSet();

  /** The sites that are yet to answer, each with the departures at the time of asking. */
  private final Map<Integer, Long> awaited = new HashMap<>();

  private boolean pausing;
  private boolean expired;

  NameCall(Shared shared, Origin origin, Request request) {
    super(shared, origin, request);
  }

  @Override
  void start() {
    if (request.hasTimeout()) {
      after(Duration.ofMillis(request.timeoutMs()), () -> expired = true);
    }
    startRound();
  }

  @Override
  void onPresenceChanged() {
    awaited.entrySet().removeIf(site -> presence.hasGoneSince(site.getKey(), site.getValue()));
    advance();
  }

  @Override
  void onAnswer(int site, Answer answer) {
    if (answer.verdict() == Verdict.DONE) {
      finish(answer);
    } else {
      awaited.remove(site);
      advance();
    }
  }

  private void startRound() {
    pausing = false;
    asked.clear();
    ask(shared.self());
  }

  private void ask(int site) {
    asked.set(site);
    awaited.put(site, presence.departures());
    shared.post().toSite(site, request);
  }

  private void advance() {
    if (pausing || awaited.containsKey(shared.self())) {
      return;
    }
    for (int site = 0; site < presence.count(); site++) {
      if (presence.isPresent(site) && !asked.get(site)) {
        ask(site);
      }
    }
    if (awaited.isEmpty()) {
      endRound();
    }
  }

  private void endRound() {
    if (request.op() == Op.UNPUBLISH) {
      fail(Verdict.BAD_SERVICE, "'" + request.name() + "' is not published for this port");
    } else if (request.hasTimeout() ? expired : !presence.expectsSites()) {
      fail(Verdict.BAD_NAME, "no site that is running has published '" + request.name() + "'");
    } else {
      pausing = true;
      after(PAUSE, this::startRound);
    }
  }
}
