package io.gridspan.tests.portal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.api.TraceRequest;
import io.gridspan.core.api.TraceState;
import io.gridspan.core.api.TraceView;
import io.gridspan.core.api.Visibility;
import io.gridspan.tests.support.Await;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import tools.jackson.databind.JsonNode;

/** A portal's repository of traces, as one user has it. */
record Repository(Api api) {
  private static final Duration PATIENCE = Duration.ofSeconds(180);

  /** Chrome JSON in which each rank spends a second in this region, and a quarter of it in MPI. */
  static String chrome(String region, int ranks) {
    String calls =
        """
        {"ph": "X", "pid": %1$d, "tid": 0, "ts": 0, "dur": 1000000, "name": "%2$s"},
        {"ph": "X", "pid": %1$d, "tid": 0, "ts": 500000, "dur": 250000, "name": "MPI_Barrier"}""";
    return IntStream.range(0, ranks)
        .mapToObj(rank -> calls.formatted(rank, region))
        .collect(Collectors.joining(",\n", "[", "]"));
  }

  /**
   * Uploads files, given as paths and contents in turn, for the "files" or "sources" of a request.
   */
  List<TraceRequest.File> files(Object... pathsAndContents) {
    List<TraceRequest.File> files = new ArrayList<>();
    for (int i = 0; i < pathsAndContents.length; i += 2) {
      Object content = pathsAndContents[i + 1];
      byte[] bytes = content instanceof String text ? text.getBytes(UTF_8) : (byte[]) content;
      files.add(new TraceRequest.File(api.file("x", bytes).upload(), (String) pathsAndContents[i]));
    }
    return files;
  }

  /** Returns the traces of a request once they are READY or FAILED. */
  List<TraceView> send(Map<String, Object> request) {
    return api.post("/traces", request).as(201, TraceRequest.Added.class).traces().stream()
        .map(trace -> await(trace.id()))
        .toList();
  }

  /** Returns the id of a READY trace with this content, and with metadata as KEY=VALUE. */
  long add(String content, Visibility visibility, String... metadata) {
    Map<String, String> values = new HashMap<>();
    Stream.of(metadata).map(entry -> entry.split("=", 2)).forEach(e -> values.put(e[0], e[1]));
    TraceView trace =
        send(Map.of(
                "files", files("run.json", content), "metadata", values, "visibility", visibility))
            .get(0);
    assertThat(trace.state()).as(trace.detail()).isEqualTo(TraceState.READY);
    return trace.id();
  }

  TraceView get(long id) {
    return api.get("/traces/" + id).as(200, TraceView.class);
  }

  TraceView await(long id) {
    String path = "/traces/" + id + "?wait=30";
    Await.until(PATIENCE, () -> api.get(path).as(200, TraceView.class).state().isFinal());
    return get(id);
  }

  /** The ids that a search finds, for a query such as "q=halo". */
  List<Long> found(String query) {
    return search(query).get("items").valueStream().map(item -> item.get("id").asLong()).toList();
  }

  JsonNode search(String query) {
    return api.get("/traces?" + query).json(200);
  }

  /** The files in the archive of a search's results, by their paths. */
  Map<String, String> archive(String query) {
    return unzip(api.get("/traces.zip?" + query).expect(200).bytes());
  }

  static Map<String, String> unzip(byte[] archive) {
    Map<String, String> files = new HashMap<>();
    try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(archive))) {
      for (ZipEntry entry; (entry = zip.getNextEntry()) != null; ) {
        files.put(entry.getName(), new String(zip.readAllBytes(), UTF_8));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return files;
  }

  long usedBytes() {
    return api.get("/me").json(200).get("usedBytes").asLong();
  }
}
