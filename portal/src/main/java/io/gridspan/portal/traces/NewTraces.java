package io.gridspan.portal.traces;

import io.gridspan.core.Texts;
import io.gridspan.core.api.TraceRequest;
import io.gridspan.core.api.TraceView;
import io.gridspan.core.trace.metadata.Field;
import io.gridspan.core.trace.metadata.Layer;
import io.gridspan.core.trace.metadata.Metadata;
import io.gridspan.core.trace.metadata.MetadataFile;
import io.gridspan.portal.common.Attempt;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.store.BlobStore;
import io.gridspan.portal.store.Uploads;
import io.gridspan.portal.traces.remote.RemoteFiles;
import jakarta.persistence.EntityManager;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Turns a request and its uploads into traces: all of them or, leaving the uploads, none. */
@Service
public class NewTraces {
  private static final int MAX_WAITING_PER_USER = 10_000;
  private static final int MAX_FILE_ROWS = 200_000;

  private final EntityManager db;
  private final TransactionTemplate transaction;
  private final TraceRows rows;
  private final TraceStorage storage;
  private final Cataloguer cataloguer;
  private final Descriptions descriptions;
  private final Bundles bundles;
  private final Uploads uploads;
  private final BlobStore store;
  private final Scratch scratch;
  private final RemoteFiles remotes;

  NewTraces(
      EntityManager db,
      TransactionTemplate transaction,
      TraceRows rows,
      TraceStorage storage,
      Cataloguer cataloguer,
      Descriptions descriptions,
      Bundles bundles,
      Uploads uploads,
      BlobStore store,
      Scratch scratch,
      RemoteFiles remotes) {
    this.db = db;
    this.transaction = transaction;
    this.rows = rows;
    this.storage = storage;
    this.cataloguer = cataloguer;
    this.descriptions = descriptions;
    this.bundles = bundles;
    this.uploads = uploads;
    this.store = store;
    this.scratch = scratch;
    this.remotes = remotes;
  }

  private record Order(Caller caller, TraceRequest request, Attempt attempt) {}

  /**
   * Returns the traces, which are in the queue.
   *
   * @param key makes a repetition of this call give the same traces; may be absent
   */
  public TraceRequest.Added add(Caller caller, TraceRequest request, @Nullable String key)
      throws IOException {
    caller.requireComputing();
    Order order = new Order(caller, request, Attempt.of(key, request));
    try {
      return accept(order);
    } catch (Refusal e) {
      // Its twin has got through, and has taken the uploads.
      return earlier(order).orElseThrow(() -> e);
    }
  }

  private TraceRequest.Added accept(Order order) throws IOException {
    TraceRequest request = order.request();
    try (Received received = new Received(order.caller(), uploads, store)) {
      Metadata given = Metadata.of(request.metadata()).over(metadataFile(request, received));
      List<StoredFile> sources = received.take(request.sources());
      Finds finds = find(order, received);
      Texts.require(
          finds.traces().stream()
                  .mapToLong(find -> (long) find.sources().size() + sources.size())
                  .sum()
              <= MAX_FILE_ROWS,
          "the traces of one upload may have " + MAX_FILE_ROWS + " sources in all; send fewer");
      return transaction.execute(
          status -> {
            received.useUp();
            rows.lockOwner(order.caller().id());
            return earlier(order).orElseGet(() -> enter(order, finds, given, sources));
          });
    }
  }

  private Metadata metadataFile(TraceRequest request, Received received) {
    if (request.metadataFile() == 0) {
      return Metadata.NONE;
    }
    Path file = store.path(received.take(request.metadataFile()).sha256());
    MetadataFile read = MetadataFile.read(file, "the metadata file");
    Texts.require(
        read.sources().isEmpty() || !request.sources().isEmpty(),
        "the metadata file names sources; attach them, or upload the folder that holds it and them");
    return read.metadata();
  }

  private Finds find(Order order, Received received) throws IOException {
    TraceRequest request = order.request();
    if (!request.url().isEmpty()) {
      String name = RemoteFiles.fileName(remotes.check(request.url()));
      return new Finds(
          List.of(new Finds.Find(name, List.of(), Metadata.NONE, List.of())), List.of());
    }
    try (Scratch.Folder folder = scratch.folder()) {
      List<StoredFile> files = received.take(request.files());
      return Finds.among(bundles.unpack(order.caller(), files, received.batch()), folder);
    }
  }

  private TraceRequest.Added enter(
      Order order, Finds finds, Metadata given, List<StoredFile> sources) {
    Caller caller = order.caller();
    checkBacklog(caller, finds.traces().size());
    for (String layer : order.request().save()) {
      Metadata first = given.over(finds.traces().get(0).metadata());
      descriptions.save(caller, savedLayer(layer), descriptions.fill(caller.id(), first));
    }
    List<TraceView> added = new ArrayList<>();
    for (Finds.Find find : finds.traces()) {
      Metadata metadata = descriptions.fill(caller.id(), given.over(find.metadata()));
      String name = metadata.get(Field.NAME);
      if (name.isEmpty()) {
        metadata = metadata.with(Field.NAME, Cataloguer.clip(find.name()));
      } else if (finds.traces().size() > 1 && !given.get(Field.NAME).isEmpty()) {
        metadata = metadata.with(Field.NAME, Cataloguer.clip(name + ": " + find.name()));
      }
      TraceRow trace = blank(order, find);
      cataloguer.enter(
          trace,
          metadata,
          find.files(),
          Stream.concat(find.sources().stream(), sources.stream()).toList());
      added.add(trace.view());
      // Hibernate looks at every row that it holds before each query.
      db.flush();
      db.clear();
    }
    storage.checkQuota(caller.id());
    return new TraceRequest.Added(added, finds.skipped());
  }

  private TraceRow blank(Order order, Finds.Find find) {
    TraceRow trace = new TraceRow();
    trace.ownerId = order.caller().id();
    trace.owner = order.caller().name();
    trace.visibility = order.request().visibility();
    trace.file = find.path();
    trace.entry = find.entry();
    if (!order.request().url().isEmpty()) {
      trace.url = remotes.check(order.request().url());
    }
    if (!order.attempt().key().isEmpty()) {
      trace.requestKey = order.attempt().key();
      trace.requestHash = order.attempt().hash();
    }
    return trace;
  }

  private Optional<TraceRequest.Added> earlier(Order order) {
    List<TraceRow> traces =
        db.createQuery(
                "from TraceRow where ownerId = :owner and requestKey = :key order by id",
                TraceRow.class)
            .setParameter("owner", order.caller().id())
            .setParameter("key", order.attempt().key())
            .getResultList();
    if (traces.isEmpty()) {
      return Optional.empty();
    }
    order.attempt().requireRepeats(traces.get(0).requestHash, "trace " + traces.get(0).id);
    return Optional.of(
        new TraceRequest.Added(traces.stream().map(TraceRow::view).toList(), List.of()));
  }

  private void checkBacklog(Caller caller, int more) {
    long waiting =
        db.createQuery(
                "select count(*) from TraceRow where ownerId = :owner and state in (QUEUED, INDEXING)",
                Long.class)
            .setParameter("owner", caller.id())
            .getSingleResult();
    if (waiting + more > MAX_WAITING_PER_USER) {
      throw new Refusal(
          HttpStatus.TOO_MANY_REQUESTS,
          waiting + " of your traces await their index; wait for them");
    }
  }

  private static Layer savedLayer(String word) {
    return Stream.of(Layer.SYSTEM, Layer.APPLICATION)
        .filter(layer -> layer.word().equalsIgnoreCase(word))
        .findAny()
        .orElseThrow(
            () -> Refusal.invalid("system and application can be saved, but not '" + word + "'"));
  }
}
