package io.gridspan.gateway.record;

import io.gridspan.gateway.archive.Note;
import io.gridspan.gateway.archive.Spool;
import io.gridspan.gateway.link.LinkMessage;
import io.gridspan.gateway.net.Network;
import io.gridspan.gateway.rank.RecordingLine;
import io.gridspan.gateway.wire.Endpoints;
import io.gridspan.gateway.wire.ProtocolException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** Stores every site's records, and sounds the other gateways' clocks. */
final class HomeRecording implements Recording {
  private final Spool spool;
  private final Endpoints endpoints;
  private final Network network;
  private final Links links;
  private final Keepers keepers;
  private final Stall stall;

  /** The sites that have more to send. */
  private final Map<Integer, Sounding> awaited = new HashMap<>();

  private final CompletableFuture<Void> gathered = new CompletableFuture<>();
  private long piecesUnwritten;
  private boolean finishing;

  HomeRecording(Spool spool, Endpoints endpoints, int self, Network network, Links links) {
    this.spool = spool;
    this.endpoints = endpoints;
    this.network = network;
    this.links = links;
    keepers = new Keepers(endpoints, self, network, this::putOwn);
    stall = new Stall(network, PATIENCE_SECONDS);
    network.after(Stall.SECOND, this::onSecond);
  }

  @Override
  public RecordingLine.Acceptor keepers() {
    return keepers;
  }

  @Override
  public void onLinkUp(int site) {
    Sounding sounding =
        new Sounding(
            () -> links.send(site, new LinkMessage.AskTime()),
            trip -> spool.note(new Note.SiteClock(site, trip)));
    awaited.put(site, sounding);
    // Later, since the handshake's last message may not have been sent.
    network.execute(() -> sounding.run(Sounding.FIRST_ROUNDS));
  }

  @Override
  public void onMessage(int site, LinkMessage.OfRecording message) {
    Sounding sounding = awaited.get(site);
    if (sounding == null) {
      return;
    }
    if (message instanceof LinkMessage.Time time) {
      sounding.onAnswer(time.nanoseconds());
    } else if (message instanceof LinkMessage.Records records) {
      onRecords(site, records);
    } else if (message instanceof LinkMessage.Recorded) {
      sounding.run(Sounding.ROUNDS).thenRun(() -> dismiss(site));
    } else {
      throw new ProtocolException("what only the home site says");
    }
  }

  @Override
  public void onSiteLost(int site) {
    Sounding sounding = awaited.remove(site);
    if (sounding != null) {
      sounding.close();
      completeIfGathered();
    }
  }

  @Override
  public CompletableFuture<Void> finish(BooleanSupplier outage) {
    return keepers
        .finish()
        .thenCompose(
            unused -> {
              finishing = true;
              stall.watch(gathered, () -> piecesUnwritten > 0 || outage.getAsBoolean());
              completeIfGathered();
              return gathered;
            });
  }

  private void onRecords(int site, LinkMessage.Records records) {
    int stream = records.stream();
    if (stream != Spool.NOTES && !endpoints.range(site).contains(stream)) {
      throw new ProtocolException("records in the name of rank " + stream);
    }
    stall.onProgress();
    int bytes = records.bytes().length;
    store(
        stream,
        records.bytes(),
        () -> links.send(site, new LinkMessage.Stored(bytes, spool.hasEnded())));
  }

  private void putOwn(int stream, byte[] bytes) {
    store(stream, bytes, () -> keepers.onStored(bytes.length));
  }

  private void store(int stream, byte[] bytes, Runnable then) {
    piecesUnwritten++;
    spool
        .append(stream, bytes)
        .thenRunAsync(
            () -> {
              piecesUnwritten--;
              then.run();
              if (spool.hasEnded()) {
                keepers.onEnough();
              }
            },
            network::execute);
  }

  private void dismiss(int site) {
    links.send(site, new LinkMessage.Recorded());
    awaited.remove(site);
    completeIfGathered();
  }

  private void completeIfGathered() {
    if (finishing && awaited.isEmpty()) {
      gathered.complete(null);
    }
  }

  private void onSecond() {
    if (!gathered.isDone() && !spool.hasEnded()) {
      List.copyOf(awaited.values()).forEach(sounding -> sounding.run(Sounding.ROUNDS));
      network.after(Stall.SECOND, this::onSecond);
    }
  }
}
