package io.gridspan.core.api;

import io.gridspan.core.Texts;
import io.gridspan.core.job.JobPath;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Traces for the repository. Every field may be absent, but either files or url is given.
 *
 * @param files one trace's or many traces', with any metadata files and the sources that those name
 * @param url of a trace that stays where it is
 * @param metadata for all the traces; it wins over metadata files
 * @param metadataFile an upload that holds metadata for all the traces, or 0
 * @param sources source code for all the traces
 * @param save "system", "application" or both, to keep those layers for later uploads
 */
public record TraceRequest(
    List<File> files,
    String url,
    Map<String, String> metadata,
    long metadataFile,
    List<File> sources,
    Visibility visibility,
    List<String> save) {
  public static final int MAX_FILES = 10_000;
  public static final int MAX_TRACES = 2000;
  public static final int MAX_URL_CHARS = 4000;

  /** An upload, and its place among the others. */
  public record File(long upload, String path) {
    public File {
      path = JobPath.normalize(Objects.requireNonNullElse(path, ""), "the upload");
    }
  }

  /**
   * The answer.
   *
   * @param skipped the files that belong to no trace
   */
  public record Added(List<TraceView> traces, List<String> skipped) {}

  public TraceRequest {
    files = Texts.list(files, "files", MAX_FILES);
    url = Texts.line(url, "the URL", MAX_URL_CHARS);
    metadata = Objects.requireNonNullElse(metadata, Map.of());
    sources = Texts.list(sources, "sources", MAX_FILES);
    visibility = Objects.requireNonNullElse(visibility, Visibility.PRIVATE);
    save = Texts.list(save, "save", 2);
    Texts.require(files.isEmpty() != url.isEmpty(), "give either the files of a trace or its URL");
  }
}
