package io.gridspan.portal.traces.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.api.TraceRequest;
import io.gridspan.core.api.TraceView;
import io.gridspan.core.trace.metadata.Metadata;
import io.gridspan.core.trace.metadata.MetadataFile;
import io.gridspan.core.trace.metadata.Spelling;
import io.gridspan.core.trace.metadata.TraceFolder;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.store.BlobStore;
import io.gridspan.portal.traces.Scratch;
import io.gridspan.portal.traces.StoredFile;
import io.gridspan.portal.traces.TraceContents;
import io.gridspan.portal.traces.TraceSources;
import io.gridspan.portal.traces.search.Search;
import io.gridspan.portal.traces.search.Searches;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.springframework.stereotype.Component;

/**
 * Writes traces as one zip archive that imports again: a folder each, with metadata and sources.
 */
@Component
class TraceArchives {
  private static final String SOURCES = "sources";

  private final Searches searches;
  private final TraceContents contents;
  private final TraceSources sources;
  private final BlobStore store;
  private final Scratch scratch;

  TraceArchives(
      Searches searches,
      TraceContents contents,
      TraceSources sources,
      BlobStore store,
      Scratch scratch) {
    this.searches = searches;
    this.contents = contents;
    this.sources = sources;
    this.store = store;
    this.scratch = scratch;
  }

  /**
   * Refuses an archive that would be empty, too large, or lack a trace that was asked for by id.
   */
  List<TraceView> choose(Caller caller, Search search) {
    List<Long> ids = searches.ids(caller, search);
    for (String id : search.all("id")) {
      if (!ids.contains(Long.valueOf(id))) {
        throw Refusal.missing("trace " + id + " that you may see");
      }
    }
    if (ids.isEmpty()) {
      throw Refusal.missing("trace to put into an archive");
    }
    if (ids.size() > TraceRequest.MAX_TRACES) {
      throw Refusal.tooLarge(
          "an archive may hold %d traces, not %d; narrow the search"
              .formatted(TraceRequest.MAX_TRACES, ids.size()));
    }
    return searches.load(caller, search, ids);
  }

  /** A trace that cannot be had, as from another server, is named in the archive with the cause. */
  void write(Caller caller, List<TraceView> traces, OutputStream out) throws IOException {
    // It is not closed after a failure, which would make it look whole.
    ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(out));
    zip.setLevel(Deflater.BEST_SPEED);
    StringBuilder missing = new StringBuilder();
    for (TraceView trace : traces) {
      try (Scratch.Folder folder = scratch.folder();
          BlobStore.Batch kept = store.batch()) {
        List<StoredFile> code = sources.list(caller, trace.id());
        code.forEach(source -> kept.pin(source.sha256()));
        write(trace, contents.files(caller, trace.id(), folder), code, zip);
      } catch (Refusal no) {
        missing.append("trace %d is left out: %s\n".formatted(trace.id(), no.getMessage()));
      }
    }
    if (!missing.isEmpty()) {
      zip.putNextEntry(new ZipEntry(TraceFolder.LEFT_OUT));
      zip.write(missing.toString().getBytes(UTF_8));
    }
    zip.close();
  }

  private void write(TraceView trace, Path files, List<StoredFile> code, ZipOutputStream zip)
      throws IOException {
    String words = Spelling.fold(trace.name()).replaceAll("[^a-z0-9]+", "-");
    String top =
        (trace.id() + "-" + words.substring(0, Math.min(words.length(), 40))).replaceAll("-+$", "")
            + "/";
    zip.putNextEntry(new ZipEntry(top + TraceFolder.FOR_FOLDER));
    List<String> named = code.isEmpty() ? List.of() : List.of(SOURCES);
    zip.write(new MetadataFile(Metadata.of(trace.metadata()), named).text().getBytes(UTF_8));
    try (Stream<Path> tree = Files.walk(files)) {
      for (Path file : tree.filter(Files::isRegularFile).sorted().toList()) {
        zip.putNextEntry(new ZipEntry(top + "trace/" + files.relativize(file)));
        Files.copy(file, zip);
      }
    }
    for (StoredFile source : code) {
      zip.putNextEntry(new ZipEntry(top + SOURCES + "/" + source.path()));
      Files.copy(store.path(source.sha256()), zip);
    }
  }
}
