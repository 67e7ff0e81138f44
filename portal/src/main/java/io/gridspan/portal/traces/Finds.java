package io.gridspan.portal.traces;

import io.gridspan.core.Texts;
import io.gridspan.core.api.TraceRequest;
import io.gridspan.core.trace.metadata.Metadata;
import io.gridspan.core.trace.metadata.TraceFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The traces among the files of a request.
 *
 * @param skipped the paths of the files that belong to none
 */
record Finds(List<Find> traces, List<String> skipped) {
  /**
   * @param path among the request's files
   * @param files by their paths from the folder in which the trace's file or anchor lies
   */
  record Find(String path, List<StoredFile> files, Metadata metadata, List<StoredFile> sources) {
    /** The usual name of an anchor says nothing, but its folder's does. */
    String name() {
      return path.replaceFirst("/traces\\.otf2(\\.zip)?$", "");
    }

    String entry() {
      return path.substring(path.lastIndexOf('/') + 1);
    }
  }

  /** A file that comes alone is taken whatever it is, so that its reader can say what is wrong. */
  static Finds among(List<StoredFile> files, Scratch.Folder scratch) throws IOException {
    Path top = scratch.layOut(files);
    Map<Path, StoredFile> stored = new HashMap<>();
    files.forEach(file -> stored.put(top.resolve(file.path()), file));
    List<Path> candidates =
        stored.keySet().stream().filter(file -> !TraceFolder.isMetadata(file.toString())).toList();
    TraceFolder folder =
        candidates.size() == 1 ? TraceFolder.read(top, candidates) : TraceFolder.read(top);
    Texts.require(
        !folder.traces().isEmpty(), "none of the files is an OTF2, Chrome JSON or Pajé trace");
    Texts.require(
        folder.traces().size() <= TraceRequest.MAX_TRACES,
        "one upload may hold " + TraceRequest.MAX_TRACES + " traces; send the folder in parts");

    List<Find> traces = new ArrayList<>();
    for (TraceFolder.Entry entry : folder.traces()) {
      Path home = entry.path().resolveSibling("");
      traces.add(
          new Find(
              top.relativize(entry.path()).toString(),
              entry.files().stream()
                  .map(f -> at(home.relativize(f).toString(), f, stored))
                  .toList(),
              entry.metadata(),
              entry.sources().entrySet().stream()
                  .map(source -> at(source.getKey(), source.getValue(), stored))
                  .toList()));
    }
    stored.keySet().removeAll(folder.usedFiles());
    return new Finds(traces, stored.values().stream().map(StoredFile::path).sorted().toList());
  }

  private static StoredFile at(String path, Path file, Map<Path, StoredFile> stored) {
    StoredFile found = Objects.requireNonNull(stored.get(file));
    return new StoredFile(path, found.sha256(), found.size());
  }
}
