package io.gridspan.gateway.connect;

import io.gridspan.core.job.Sites;
import io.gridspan.gateway.connect.ConnectMessage.Answer;
import io.gridspan.gateway.connect.ConnectMessage.Request;
import io.gridspan.gateway.connect.ConnectMessage.Verdict;
import io.gridspan.gateway.net.Timer;
import io.gridspan.gateway.wire.Endpoints;
import java.time.Duration;
import java.util.Map;

/** A rank's request, from its arrival at the rank's own gateway to its answer. */
abstract class Call {
  /** A timer cannot be cancelled, so a long wait is made of short ones that end with the call. */
  private static final Duration LONGEST_TIMER = Duration.ofSeconds(10);

  /** What all calls of a site have in common. {@code open} holds them by id. */
  record Shared(
      Sites sites,
      Endpoints endpoints,
      int self,
      Presence presence,
      Post post,
      Timer timer,
      Map<Integer, Call> open) {}

  /** Who asked, and under which id. */
  record Origin(int endpoint, int id) {}

  final Shared shared;
  final Presence presence;

  /** With the gateway's own id. */
  final Request request;

  private final Origin origin;
  private boolean finished;

  Call(Shared shared, Origin origin, Request request) {
    this.shared = shared;
    this.presence = shared.presence();
    this.origin = origin;
    this.request = request;
  }

  abstract void start();

  /** Some site has come or gone, or is no longer expected. */
  abstract void onPresenceChanged();

  void onAnswer(int site, Answer answer) {}

  final void finish(Answer answer) {
    finished = true;
    shared.open().remove(request.id());
    shared
        .post()
        .toRank(
            origin.endpoint(),
            new Answer(
                origin.id(),
                answer.verdict(),
                answer.number(),
                presence.departures(),
                answer.text(),
                answer.members()));
  }

  final void fail(Verdict verdict, String cause) {
    finish(Answer.of(request.id(), verdict, cause));
  }

  /** Runs the task later, unless the call has finished by then. */
  final void after(Duration delay, Runnable task) {
    boolean isLast = delay.compareTo(LONGEST_TIMER) <= 0;
    Runnable next = isLast ? task : () -> after(delay.minus(LONGEST_TIMER), task);
    shared
        .timer()
        .after(
            isLast ? delay : LONGEST_TIMER,
            () -> {
              if (!finished) {
                next.run();
              }
            });
  }

  final boolean hasMembersAt(int site) {
    return request.members().countAt(shared.endpoints().range(site)) > 0;
  }
}
