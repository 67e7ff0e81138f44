package io.gridspan.portal.traces.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.api.TraceView;
import io.gridspan.core.trace.files.Traces;
import io.gridspan.core.trace.metadata.Metadata;
import io.gridspan.core.trace.metadata.MetadataFile;
import io.gridspan.core.trace.metadata.TraceFolder;
import io.gridspan.portal.common.Attachments;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.store.BlobStore;
import io.gridspan.portal.traces.Scratch;
import io.gridspan.portal.traces.StoredFile;
import io.gridspan.portal.traces.TraceContents;
import io.gridspan.portal.traces.TraceService;
import io.gridspan.portal.traces.TraceSources;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.Resource;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** A trace's own files. Each is an attachment, which a browser never renders. */
@RestController
@RequestMapping("/api/v1/traces/{trace}")
@Tag(name = "Traces")
class TraceDownloadApi {
  private final TraceService traces;
  private final TraceContents contents;
  private final TraceSources sources;
  private final BlobStore store;
  private final Scratch scratch;

  TraceDownloadApi(
      TraceService traces,
      TraceContents contents,
      TraceSources sources,
      BlobStore store,
      Scratch scratch) {
    this.traces = traces;
    this.contents = contents;
    this.sources = sources;
    this.store = store;
    this.scratch = scratch;
  }

  @GetMapping("/file")
  @Operation(summary = "A trace as it came, or as a zip file if that was as a folder")
  @Nullable ResponseEntity<Resource> traceFile(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long trace,
      HttpServletResponse response)
      throws IOException {
    List<StoredFile> stored = contents.storedFiles(caller, trace);
    if (stored.size() == 1) {
      return whole(stored.get(0));
    }
    try (Scratch.Folder folder = scratch.folder()) {
      Path files = contents.files(caller, trace, folder);
      TraceView view = traces.get(caller, trace);
      if (view.remote() == null) {
        Traces.pack(
            files, Attachments.start(response, "application/zip", "trace-" + trace + ".zip"));
      } else {
        Path copy = files.resolve(view.file());
        response.setContentLengthLong(Files.size(copy));
        Files.copy(
            copy,
            Attachments.start(response, MediaType.APPLICATION_OCTET_STREAM_VALUE, view.file()));
      }
    }
    return null;
  }

  @GetMapping("/metadata")
  @Operation(summary = "A trace's metadata as a file for other uploads")
  void traceMetadata(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long trace,
      HttpServletResponse response)
      throws IOException {
    String text =
        new MetadataFile(Metadata.of(traces.get(caller, trace).metadata()), List.of()).text();
    Attachments.start(response, "text/plain;charset=UTF-8", "trace-" + trace + TraceFolder.ENDING)
        .write(text.getBytes(UTF_8));
  }

  @GetMapping("/source")
  @Operation(summary = "One source file")
  ResponseEntity<Resource> traceSource(
      @AuthenticationPrincipal Caller caller, @PathVariable long trace, @RequestParam String path) {
    return whole(sources.get(caller, trace, path));
  }

  private ResponseEntity<Resource> whole(StoredFile file) {
    return Attachments.file(store.path(file.sha256()), file.sha256(), file.name());
  }
}
