package io.gridspan.gateway.record;

import io.gridspan.gateway.archive.Spool;
import io.gridspan.gateway.link.LinkMessage;
import io.gridspan.gateway.link.LinkSettings;
import io.gridspan.gateway.net.Network;
import io.gridspan.gateway.rank.RecordingLine;
import io.gridspan.gateway.wire.Endpoints;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** One gateway's part in recording a job. It runs on the network's thread. */
public interface Recording {
  /** How long either end of a link waits for the other's last word, while nothing comes. */
  int PATIENCE_SECONDS = 30;

  /** Sends a message to a site. */
  interface Links {
    void send(int site, LinkMessage message);
  }

  static Recording of(
      LinkSettings site, Optional<Spool> spool, Endpoints endpoints, Network network, Links links) {
    int self = site.self();
    return site.recordedAt() == self
        ? new HomeRecording(spool.orElseThrow(), endpoints, self, network, links)
        : new DistantRecording(site.recordedAt(), endpoints, self, network, links);
  }

  RecordingLine.Acceptor keepers();

  void onLinkUp(int site);

  void onMessage(int site, LinkMessage.OfRecording message);

  void onSiteLost(int site);

  /** Completes when the links are no longer needed. It waits out an outage. */
  CompletableFuture<Void> finish(BooleanSupplier outage);
}
