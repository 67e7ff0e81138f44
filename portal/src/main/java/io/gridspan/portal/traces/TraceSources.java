package io.gridspan.portal.traces;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.Decoding;
import io.gridspan.core.Texts;
import io.gridspan.core.api.TraceRequest;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.store.BlobStore;
import io.gridspan.portal.store.Uploads;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** The source code that is attached to a trace. Whoever sees the trace sees that too. */
@Service
public class TraceSources {
  public static final int MAX_SHOWN_BYTES = 2 << 20;

  private final TransactionTemplate transaction;
  private final TraceRows rows;
  private final TraceStorage storage;
  private final BlobStore store;
  private final Uploads uploads;

  TraceSources(
      TransactionTemplate transaction,
      TraceRows rows,
      TraceStorage storage,
      BlobStore store,
      Uploads uploads) {
    this.transaction = transaction;
    this.rows = rows;
    this.storage = storage;
    this.store = store;
    this.uploads = uploads;
  }

  /** The page that shows a source file, at a line from 1 on, or at its top for 0. */
  public static String link(long trace, String path, int line) {
    return "/traces/%d/source?path=%s%s"
        .formatted(trace, URLEncoder.encode(path, UTF_8), line > 0 ? "#L" + line : "");
  }

  public List<StoredFile> list(Caller caller, long id) {
    return storage.sources(rows.visible(caller, id).id);
  }

  public StoredFile get(Caller caller, long id, String path) {
    return list(caller, id).stream()
        .filter(source -> source.path().equals(path))
        .findAny()
        .orElseThrow(() -> missing(id, path));
  }

  /** Empty if it is too large to show, or is no text. */
  public Optional<List<String>> lines(StoredFile source) throws IOException {
    if (source.size() > MAX_SHOWN_BYTES) {
      return Optional.empty();
    }
    String text = Decoding.text(Files.readAllBytes(store.path(source.sha256())));
    return text.indexOf(0) >= 0 ? Optional.empty() : Optional.of(text.lines().toList());
  }

  /** Uses the uploads up. Each replaces any source of the same path. */
  public List<StoredFile> add(Caller caller, long id, List<TraceRequest.File> files) {
    rows.changeable(caller, id);
    try (Received received = new Received(caller, uploads, store)) {
      List<StoredFile> sources = received.take(files);
      return transaction.execute(
          status -> {
            received.useUp();
            TraceRow trace = rows.lockChangeable(caller, id);
            storage.addSources(trace, sources);
            storage.checkQuota(trace.ownerId);
            List<StoredFile> all = storage.sources(id);
            Texts.list(all, "a trace's sources", TraceRequest.MAX_FILES);
            return all;
          });
    }
  }

  public void remove(Caller caller, long id, String path) {
    transaction.executeWithoutResult(
        status -> {
          if (storage.removeSources(rows.lockChangeable(caller, id), path::equals) == 0) {
            throw missing(id, path);
          }
        });
  }

  private static Refusal missing(long id, String path) {
    return Refusal.missing("source file '" + path + "' of trace " + id);
  }
}
