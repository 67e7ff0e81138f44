package io.gridspan.portal.traces;

import io.gridspan.core.api.TraceRequest;
import io.gridspan.core.job.PathTree;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.store.Blob;
import io.gridspan.portal.store.BlobStore;
import io.gridspan.portal.store.Uploads;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The uploads of one request, which stay in the store until this is closed. */
final class Received implements AutoCloseable {
  private final Caller caller;
  private final Uploads uploads;
  private final BlobStore.Batch batch;
  private final Set<Long> taken = new HashSet<>();

  Received(Caller caller, Uploads uploads, BlobStore store) {
    this.caller = caller;
    this.uploads = uploads;
    batch = store.batch();
  }

  BlobStore.Batch batch() {
    return batch;
  }

  Blob take(long upload) {
    Blob blob = uploads.get(caller, upload);
    batch.pin(blob.sha256());
    taken.add(upload);
    return blob;
  }

  List<StoredFile> take(List<TraceRequest.File> files) {
    List<StoredFile> stored = new ArrayList<>();
    for (TraceRequest.File file : files) {
      Blob blob = take(file.upload());
      stored.add(new StoredFile(file.path(), blob.sha256(), blob.size()));
    }
    checkTree(stored);
    return stored;
  }

  /**
   * First in the transaction that names their files, since the store locks them before the user.
   */
  void useUp() {
    if (!taken.isEmpty()) {
      uploads.remove(caller, taken);
    }
  }

  static void checkTree(List<StoredFile> files) {
    PathTree tree = new PathTree();
    files.forEach(file -> tree.add(file.path()));
  }

  @Override
  public void close() {
    batch.close();
  }
}
