package io.gridspan.gateway.connect;

import io.gridspan.gateway.connect.ConnectMessage.Answer;
import io.gridspan.gateway.connect.ConnectMessage.Op;
import io.gridspan.gateway.connect.ConnectMessage.Request;
import io.gridspan.gateway.connect.ConnectMessage.Verdict;
import io.gridspan.gateway.wire.Endpoints;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A call that one site answers: this one if it makes a port or a name, else the port's. */
final class PortCall extends Call {
  /** How long an accept waits for the site's other ranks, once no other site is left. */
  static final Duration LAST_CHANCE = Duration.ofSeconds(10);

  private final int target;
  private final long departuresAtStart;
  private long departuresWhenSent = -1;
  private boolean isAlone;

  /** What the rank is told if the port's site lets the request go. */
  private @Nullable Answer withdrawal;

  PortCall(Shared shared, Origin origin, Request request) {
    super(shared, origin, request);
    boolean isLocal = request.op() == Op.OPEN || request.op() == Op.PUBLISH;
    target = isLocal ? shared.self() : PortNames.siteOf(request.port(), shared.sites());
    departuresAtStart = presence.departures();
  }

  @Override
  void start() {
    if (target < 0) {
      fail(Verdict.BAD_PORT, "'" + request.port() + "' is not the name of a port of this run");
      return;
    }
    if (request.hasTimeout()) {
      after(Duration.ofMillis(request.timeoutMs()), this::onTimeout);
    } else if (!presence.isPresent(target)) {
      after(Presence.LINK_TIME, this::failIfUnsent);
    }
    onPresenceChanged();
  }

  @Override
  void onPresenceChanged() {
    if (isSent() ? presence.hasGoneSince(target, departuresWhenSent) : isOutOfReach()) {
      fail(Verdict.BAD_PORT, "the port's site, " + shared.sites().name(target) + ", has gone");
      return;
    }
    for (int site = 0; site < presence.count(); site++) {
      if (presence.hasGoneSince(site, departuresAtStart) && hasMembersAt(site)) {
        String name = shared.sites().name(site);
        withdraw(Verdict.LOST, "site " + name + " has gone, which had ranks of the communicator");
        return;
      }
    }
    if (!isSent() && presence.isPresent(target)) {
      departuresWhenSent = presence.departures();
      shared.post().toSite(target, request);
    }
    if (request.op() == Op.ACCEPT && !request.hasTimeout() && presence.isAloneForGood()) {
      onAlone();
    }
  }

  @Override
  void onAnswer(int site, Answer answer) {
    if (site == target) {
      finish(answer.verdict() == Verdict.WITHDRAWN && withdrawal != null ? withdrawal : answer);
    }
  }

  private boolean isSent() {
    return departuresWhenSent >= 0;
  }

  private boolean isOutOfReach() {
    return !presence.isPresent(target) && !presence.mayAppear(target);
  }

  private void failIfUnsent() {
    if (!isSent()) {
      String name = shared.sites().name(target);
      fail(Verdict.BAD_PORT, "the port's site, " + name + ", has gone or is out of reach");
    }
  }

  private void onTimeout() {
    if (isSent()) {
      String missing = request.op() == Op.ACCEPT ? "connected" : "accepted";
      withdraw(Verdict.BAD_PORT, "nobody " + missing + " before the timeout");
    } else {
      failIfUnsent();
    }
  }

  private void onAlone() {
    if (!isAlone) {
      isAlone = true;
      Endpoints.Range here = shared.endpoints().range(shared.self());
      after(
          request.members().countAt(here) == here.count() ? Duration.ZERO : LAST_CHANCE,
          () -> withdraw(Verdict.BAD_PORT, "nobody connects, and every other site has ended"));
    }
  }

  private void withdraw(Verdict verdict, String cause) {
    if (!isSent()) {
      fail(verdict, cause);
    } else if (withdrawal == null) {
      withdrawal = Answer.of(request.id(), verdict, cause);
      shared.post().toSite(target, new ConnectMessage.Withdraw(request.id()));
    }
  }
}
