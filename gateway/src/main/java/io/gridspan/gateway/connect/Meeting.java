package io.gridspan.gateway.connect;

import io.gridspan.gateway.connect.ConnectMessage.Answer;
import io.gridspan.gateway.connect.ConnectMessage.Request;
import io.gridspan.gateway.connect.ConnectMessage.Verdict;

/**
 * Tells a rank which sites of its new partner have gone since the pairing. The answer follows all
 * news of their earlier lives, which therefore cannot touch the new communicator. If a side spans
 * sites, some of the links that the pair needs may still be in the making, and this waits for them.
 */
final class Meeting extends Call {
  private final long departuresAtPairing;
  private boolean expired;

  Meeting(Shared shared, Origin origin, Request request) {
    super(shared, origin, request);
    // A rank whose root is at another site has no count of this gateway's.
    departuresAtPairing = request.number() < 0 ? presence.departures() : request.number();
  }

  @Override
  void start() {
    after(
        Presence.LINK_TIME,
        () -> {
          expired = true;
          onPresenceChanged();
        });
    onPresenceChanged();
  }

  @Override
  void onPresenceChanged() {
    long gone = 0;
    for (int site = 0; site < presence.count(); site++) {
      boolean went = presence.hasGoneSince(site, departuresAtPairing);
      if ((went || !presence.isPresent(site)) && hasMembersAt(site)) {
        if (!went && !expired && presence.mayAppear(site)) {
          return;
        }
        gone |= 1L << site;
      }
    }
    finish(new Answer(request.id(), Verdict.DONE, gone, 0, "", Members.NONE));
  }
}
