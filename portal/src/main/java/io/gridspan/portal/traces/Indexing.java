package io.gridspan.portal.traces;

import io.gridspan.core.api.TraceState;
import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.Progress;
import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.index.TraceIndex;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.store.Blob;
import io.gridspan.portal.store.BlobStore;
import io.gridspan.portal.store.Intake;
import io.gridspan.portal.traces.words.WordIndex;
import jakarta.persistence.EntityManager;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Takes one trace from the queue to its end. Every step may be done again after a crash. */
@Component
class Indexing {
  private final EntityManager db;
  private final IndexQueue queue;
  private final TraceContents contents;
  private final TraceStorage storage;
  private final Indexes indexes;
  private final Scratch scratch;
  private final BlobStore store;
  private final Intake intake;
  private final WordIndex words;

  Indexing(
      EntityManager db,
      IndexQueue queue,
      TraceContents contents,
      TraceStorage storage,
      Indexes indexes,
      Scratch scratch,
      BlobStore store,
      Intake intake,
      WordIndex words) {
    this.db = db;
    this.queue = queue;
    this.contents = contents;
    this.storage = storage;
    this.indexes = indexes;
    this.scratch = scratch;
    this.store = store;
    this.intake = intake;
    this.words = words;
  }

  /** The row is a copy, which is not saved. */
  void run(TraceRow claimed, Progress progress) throws IOException {
    Cut cut = claimed.cut;
    if (cut == null || claimed.digest != null) {
      index(claimed, progress);
      return;
    }
    Optional<TraceRow> segment = cut(claimed, cut, progress.between(0, 0.6));
    if (segment.isPresent()) {
      index(segment.get(), progress.between(0.6, 1));
    }
  }

  private void index(TraceRow trace, Progress progress) throws IOException {
    TraceIndex index = trace.digest == null ? null : indexes.find(trace.digest).orElse(null);
    if (index == null) {
      try (Scratch.Folder folder = scratch.folder();
          Trace open = contents.open(trace, folder, progress.between(0, 0.4))) {
        index =
            indexes.build(
                Objects.requireNonNull(trace.digest), open, folder, progress.between(0.4, 1));
      }
    }
    finish(trace, index);
  }

  private void finish(TraceRow indexed, TraceIndex index) {
    queue.change(
        indexed.id,
        trace -> {
          trace.enter(TraceState.READY, Harvest.warning(index));
          trace.execution = Harvest.execution(index);
          trace.regionSetId = words.regionSet(Harvest.regionNames(index));
          trace.digest = indexed.digest;
          trace.bytes = indexed.bytes;
        });
  }

  private Optional<TraceRow> cut(TraceRow segment, Cut cut, Progress progress) throws IOException {
    TraceRow parent = segment.parentId == null ? null : db.find(TraceRow.class, segment.parentId);
    if (parent == null) {
      throw Refusal.conflict("the trace that it was to be cut from has been deleted");
    }
    try (Scratch.Folder folder = scratch.folder();
        Trace open = contents.open(parent, folder, progress.between(0, 0.5));
        BlobStore.Batch batch = store.batch();
        Intake.Meter meter = intake.open(segment.ownerId, 0, 0)) {
      String name = "segment-" + segment.id + ending(open.format());
      Path out = folder.path().resolve(name);
      open.cut(cut.selection(), out);
      progress.reached(0.9);
      List<StoredFile> files = keep(out, batch, meter);
      return queue.change(
          segment.id,
          trace -> {
            trace.file = name;
            trace.entry = Files.isDirectory(out) ? "" : name;
            storage.addFiles(trace, files);
            storage.checkQuota(trace.ownerId);
          });
    }
  }

  private static List<StoredFile> keep(Path out, BlobStore.Batch batch, LongConsumer meter)
      throws IOException {
    Path top = Files.isDirectory(out) ? out : out.resolveSibling("");
    List<StoredFile> files = new ArrayList<>();
    try (Stream<Path> written = Files.walk(out)) {
      for (Path file : written.filter(Files::isRegularFile).toList()) {
        try (InputStream in = Files.newInputStream(file)) {
          Blob blob = batch.put(in, meter);
          files.add(new StoredFile(top.relativize(file).toString(), blob.sha256(), blob.size()));
        }
      }
    }
    return files;
  }

  private static String ending(Format format) {
    return switch (format) {
      case OTF2 -> "";
      case CHROME -> ".json";
      case PAJE -> ".trace";
    };
  }
}
