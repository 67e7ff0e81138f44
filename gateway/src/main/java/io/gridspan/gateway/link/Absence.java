package io.gridspan.gateway.link;

import io.gridspan.core.job.Address;
import io.gridspan.core.job.Site;
import io.gridspan.gateway.net.ThrottledLog;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The sites that have no link yet and may still get one, and what the user is told of them. */
final class Absence {
  private static final int MAX_COMPLAINTS = 256;

  /** Sites that start together meet within this time, and need not be told of a wait. */
  private static final Duration QUIET_WAIT = Duration.ofSeconds(2);

  private final Mesh.Shared shared;
  private final LinkSettings settings;
  private final Collection<Peer> peers;
  private final Consumer<String> refusalLog;
  private final Set<Integer> missing = new HashSet<>();

  /** Separate worlds go on calling each other, and each complaint is made once. */
  private final Set<String> complaints = new HashSet<>();

  private String lastRefusal = "";
  private boolean linking = true;
  private boolean hasBeenLinked;

  Absence(Mesh.Shared shared, Collection<Peer> peers) {
    this.shared = shared;
    this.settings = shared.settings();
    this.peers = peers;
    this.refusalLog = new ThrottledLog(shared.log(), System::nanoTime);
    for (int site = 0; site < settings.sites().count(); site++) {
      if (site != settings.self()) {
        missing.add(site);
      }
    }
  }

  Set<Integer> missing() {
    return missing;
  }

  /** Whether this site hangs up on new callers, so that they wait for its next life. */
  boolean isLeaving() {
    return !linking;
  }

  /** The patience for the other sites runs from now. */
  void startWaiting(Site here, boolean report) {
    if (report && (settings.separate() || settings.patience().compareTo(QUIET_WAIT) > 0)) {
      shared.timer().after(QUIET_WAIT, () -> report(here));
    }
    if (!settings.separate()) {
      shared.timer().after(settings.patience(), () -> giveUp(here));
    }
  }

  void stopWaiting() {
    linking = false;
    missing.clear();
  }

  void onLinkUp(int site) {
    missing.remove(site);
    complaints.clear();
    hasBeenLinked = true;
  }

  void onLinkEnded(int site) {
    if (settings.separate() && linking) {
      missing.add(site);
    }
  }

  /** Rules out a link to a site, which ends the job. A world of its own says why and goes on. */
  void ruleOut(int site, String reason) {
    if (settings.separate()) {
      if (isNews(reason)) {
        shared.log().accept("site " + settings.name() + " goes on without a link, since " + reason);
      }
    } else if (missing.remove(site) || site < 0) {
      shared.events().onSiteLost(site, reason);
    }
  }

  void onTurnedAway(String callerAddress, String reason) {
    String caller = "a site that called from " + callerAddress + ": " + reason;
    lastRefusal = ". It turned away " + caller;
    if (!settings.separate() || isNews(reason)) {
      refusalLog.accept("site " + settings.name() + " turned away " + caller);
    }
  }

  private boolean isNews(String complaint) {
    return linking && complaints.size() < MAX_COMPLAINTS && complaints.add(complaint);
  }

  private void report(Site here) {
    if (missing.isEmpty() || (settings.separate() && (hasBeenLinked || !complaints.isEmpty()))) {
      return;
    }
    String outlook =
        settings.separate()
            ? "its ranks run meanwhile"
            : "it gives up after " + settings.patience().toSeconds() + " s (--wait)";
    shared
        .log()
        .accept("site " + here.name() + " is waiting for " + describe(here) + "; " + outlook);
  }

  private void giveUp(Site here) {
    if (!missing.isEmpty()) {
      String message =
          ("site %s gave up after waiting %d s for %s; start every site within that time, check"
                  + " the address and firewalls, or raise --wait%s")
              .formatted(here.name(), settings.patience().toSeconds(), describe(here), lastRefusal);
      missing.clear();
      shared.events().onGaveUp(message);
    }
  }

  private String describe(Site here) {
    String place =
        here.address().map(Address::toString).orElse("it, though neither has an address");
    return peers.stream()
        .filter(peer -> missing.contains(peer.site()))
        .map(
            peer ->
                peer.dialler()
                    .map(Dialler::describe)
                    .orElse("site " + peer.name() + " to call " + place))
        .collect(Collectors.joining(" and for "));
  }
}
