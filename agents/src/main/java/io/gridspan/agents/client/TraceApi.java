package io.gridspan.agents.client;

import io.gridspan.core.api.Page;
import io.gridspan.core.api.TraceRequest;
import io.gridspan.core.api.TraceView;
import io.gridspan.core.api.Visibility;
import io.gridspan.core.trace.metadata.Metadata;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/** The portal's requests about traces. Each outlasts a restart of the portal. */
public final class TraceApi {
  private static final String TRACES = "/api/v1/traces";
  private static final int PAGE = 500;

  private final Requests requests;

  public TraceApi(JobApi api) {
    requests = api.requests();
  }

  /** Sends the files, and makes the traces once however often it has to ask. */
  public List<TraceView> add(
      TraceFiles files, Metadata metadata, Visibility visibility, List<String> save)
      throws IOException, InterruptedException {
    List<JobFiles.Entry> traces = files.traces();
    UploadBatch batch =
        new UploadBatch(
            requests, Stream.concat(traces.stream(), files.sources().stream()).toList());
    if (batch.isLarge()) {
      batch.checkQuota();
    }
    return batch.sendFor(
        sent -> {
          List<TraceRequest.File> all =
              sent.stream().map(file -> new TraceRequest.File(file.upload(), file.path())).toList();
          TraceRequest request =
              new TraceRequest(
                  all.subList(0, traces.size()),
                  files.url(),
                  metadata.asMap(),
                  0,
                  all.subList(traces.size(), all.size()),
                  visibility,
                  save);
          return requests.postOnce(TRACES, request, TraceRequest.Added.class).traces();
        });
  }

  public TraceView get(long id) throws IOException {
    return requests.get(TRACES + "/" + id, TraceView.class);
  }

  /** Returns it once it is READY or FAILED. */
  public TraceView await(long id) throws IOException {
    String path = TRACES + "/" + id + "?wait=30";
    TraceView trace;
    do {
      trace = requests.get(path, TraceView.class);
    } while (!trace.state().isFinal());
    return trace;
  }

  /** The query is that of a URL. */
  public List<TraceView> search(String query, int limit) throws IOException {
    // A trace that arrives meanwhile pushes another onto the next page.
    Map<Long, TraceView> found = new LinkedHashMap<>();
    for (Long cursor = 0L; cursor != null && found.size() < limit; ) {
      String path =
          TRACES
              + "?cursor="
              + cursor
              + "&limit="
              + Math.min(PAGE, limit - found.size())
              + "&"
              + query;
      Page<?> page = requests.get(path, Page.class, TraceView.class);
      page.items().forEach(item -> found.put(((TraceView) item).id(), (TraceView) item));
      cursor = page.next();
    }
    return List.copyOf(found.values());
  }

  /** Writes a trace's file, or its folder as a zip archive. */
  public void fetchFile(TraceView trace, Path target) throws IOException {
    fetch(TRACES + "/" + trace.id() + "/file", target);
    // HttpURLConnection takes a body that falls short of its announced length for whole.
    if (Files.size(target) != trace.bytes() && !isZip(target)) {
      throw new IOException("the transfer of trace " + trace.id() + " broke off; try again");
    }
  }

  /** Whether it is one to its very end. */
  public static boolean isZip(Path file) {
    try {
      new ZipFile(file.toFile(), StandardCharsets.ISO_8859_1).close();
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /** Writes the archive of what a search finds. */
  public void fetchArchive(String query, Path target) throws IOException {
    fetch(TRACES + ".zip?" + query, target);
  }

  private void fetch(String path, Path target) throws IOException {
    requests.read(path, Map.of(), in -> save(in, target));
  }

  private static Path save(InputStream in, Path target) throws IOException {
    byte[] buffer = new byte[1 << 16];
    boolean reading = false;
    try (OutputStream out = Files.newOutputStream(target)) {
      for (int count = 0; count >= 0; ) {
        out.write(buffer, 0, count);
        reading = true;
        count = in.read(buffer);
        reading = false;
      }
      return target;
    } catch (IOException e) {
      if (reading) {
        throw e;
      }
      throw new LocalFailure("write", target, e);
    }
  }
}
