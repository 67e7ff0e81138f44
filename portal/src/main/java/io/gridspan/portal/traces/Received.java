package io.gridspan.portal.traces;

import io.gridspan.core.Texts;
import io.gridspan.core.api.TraceRequest;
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
    Set<String> paths = new HashSet<>();
    for (StoredFile file : files) {
      Texts.require(paths.add(file.path()), "two of the files are named '" + file.path() + "'");
    }
    for (String path : paths) {
      for (int slash = path.indexOf('/'); slash > 0; slash = path.indexOf('/', slash + 1)) {
        String folder = path.substring(0, slash);
        Texts.require(!paths.contains(folder), "'" + folder + "' is a file and a folder");
      }
    }
  }

  @Override
  public void close() {
    batch.close();
  }
}
