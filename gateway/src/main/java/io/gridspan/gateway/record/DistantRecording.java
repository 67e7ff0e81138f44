package io.gridspan.gateway.record;

import io.gridspan.gateway.link.LinkMessage;
import io.gridspan.gateway.net.Timer;
import io.gridspan.gateway.rank.RecordingLine;
import io.gridspan.gateway.wire.Endpoints;
import io.gridspan.gateway.wire.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** Sends a site's records home as they come, so that the site's loss takes few with it. */
final class DistantRecording implements Recording {
  private final int home;
  private final Links links;
  private final Keepers keepers;
  private final Stall stall;
  private final List<LinkMessage> early = new ArrayList<>();
  private final CompletableFuture<Void> delivered = new CompletableFuture<>();
  private boolean linked;

  DistantRecording(int home, Endpoints endpoints, int self, Timer timer, Links links) {
    this.home = home;
    this.links = links;
    keepers = new Keepers(endpoints, self, timer, this::put);
    stall = new Stall(timer, PATIENCE_SECONDS);
  }

  @Override
  public RecordingLine.Acceptor keepers() {
    return keepers;
  }

  @Override
  public void onLinkUp(int site) {
    if (site == home) {
      linked = true;
      early.forEach(message -> links.send(home, message));
      early.clear();
    }
  }

  @Override
  public void onMessage(int site, LinkMessage.OfRecording message) {
    if (site != home) {
      throw new ProtocolException("a word on the recording, though it is not the home site");
    }
    stall.onProgress();
    if (message instanceof LinkMessage.AskTime) {
      links.send(home, new LinkMessage.Time(System.nanoTime()));
    } else if (message instanceof LinkMessage.Stored stored) {
      keepers.onStored(stored.bytes());
      if (stored.enough()) {
        keepers.onEnough();
      }
    } else if (message instanceof LinkMessage.Recorded) {
      delivered.complete(null);
    } else {
      throw new ProtocolException("what only the home site takes");
    }
  }

  @Override
  public void onSiteLost(int site) {
    if (site == home) {
      keepers.onEnough();
      delivered.complete(null);
    }
  }

  @Override
  public CompletableFuture<Void> finish(BooleanSupplier outage) {
    if (!linked) {
      onSiteLost(home);
    }
    return keepers
        .finish()
        .thenCompose(
            unused -> {
              links.send(home, new LinkMessage.Recorded());
              stall.watch(delivered, outage);
              return delivered;
            });
  }

  private void put(int stream, byte[] bytes) {
    LinkMessage message = new LinkMessage.Records(stream, bytes);
    if (linked) {
      links.send(home, message);
    } else {
      early.add(message);
    }
  }
}
