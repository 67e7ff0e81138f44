package io.gridspan.portal.traces;

import io.gridspan.core.api.TraceState;
import io.gridspan.core.trace.Progress;
import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.files.Traces;
import io.gridspan.core.trace.index.TraceIndex;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.people.Caller;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.springframework.stereotype.Service;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Opens what is in a trace. One that is not READY is refused with 409 and the cause. */
@Service
public class TraceContents {
  private final TransactionTemplate transaction;
  private final TraceRows rows;
  private final TraceStorage storage;
  private final Indexes indexes;
  private final Scratch scratch;
  private final RemoteTraces remotes;
  private final TraceChanges changes;

  TraceContents(
      PlatformTransactionManager transactions,
      TraceRows rows,
      TraceStorage storage,
      Indexes indexes,
      Scratch scratch,
      RemoteTraces remotes,
      TraceChanges changes) {
    // Its change must outlast the refusal that follows it.
    transaction = new TransactionTemplate(transactions);
    transaction.setPropagationBehavior(TransactionTemplate.PROPAGATION_REQUIRES_NEW);
    this.rows = rows;
    this.storage = storage;
    this.indexes = indexes;
    this.scratch = scratch;
    this.remotes = remotes;
    this.changes = changes;
  }

  /**
   * A trace that is open for one thread.
   *
   * @param scratch for the caller's files too; it goes when this is closed
   */
  public record Opened(Trace trace, Scratch.Folder scratch) implements Closeable {
    @Override
    public void close() throws IOException {
      try (scratch) {
        trace.close();
      }
    }
  }

  /**
   * Cheap, and needs no closing. A missing index puts the trace into the queue again, so do not
   * call this while holding the trace's lock.
   */
  public TraceIndex index(Caller caller, long id) {
    TraceRow trace = rows.ready(caller, id);
    Optional<TraceIndex> index = indexes.find(Objects.requireNonNull(trace.digest));
    if (index.isEmpty()) {
      transaction.executeWithoutResult(status -> rows.lock(id).ifPresent(this::queueAgain));
      throw Refusal.conflict("trace " + id + " is being indexed again; try again soon");
    }
    return index.get();
  }

  /** It takes as long as reading the trace, and fetches a remote one; use no transaction. */
  public Opened open(Caller caller, long id) throws IOException {
    TraceRow trace = rows.ready(caller, id);
    Scratch.Folder folder = scratch.folder();
    try {
      return new Opened(open(trace, folder, Progress.IGNORED), folder);
    } catch (IOException | RuntimeException | Error e) {
      folder.close();
      throw e;
    }
  }

  /** Lays a trace's files out in a new folder, and returns that. It may be in any state. */
  public Path files(Caller caller, long id, Scratch.Folder within) throws IOException {
    TraceRow trace = rows.visible(caller, id);
    if (trace.cut != null && trace.digest == null) {
      throw Refusal.conflict("segment " + id + " has not been cut");
    }
    return layOut(trace, within, Progress.IGNORED);
  }

  /** What the store has of a trace, which is nothing for a remote one. */
  public List<StoredFile> storedFiles(Caller caller, long id) {
    return storage.files(rows.visible(caller, id).id);
  }

  Trace open(TraceRow trace, Scratch.Folder folder, Progress progress) throws IOException {
    double fetching = trace.url == null ? 0 : 0.5;
    Path top = layOut(trace, folder, progress.between(0, fetching));
    return Traces.open(
        top.resolve(trace.entry), trace.file, folder.path(), progress.between(fetching, 1));
  }

  private Path layOut(TraceRow trace, Scratch.Folder folder, Progress progress) throws IOException {
    Path top = folder.layOut(storage.files(trace.id));
    if (trace.url != null) {
      remotes.fetch(trace, top.resolve(trace.entry), progress);
    }
    return top;
  }

  private void queueAgain(TraceRow trace) {
    if (trace.state == TraceState.READY) {
      trace.enter(TraceState.QUEUED, "");
      changes.note(trace);
    }
  }
}
