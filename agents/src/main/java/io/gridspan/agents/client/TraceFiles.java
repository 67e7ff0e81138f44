package io.gridspan.agents.client;

import io.gridspan.core.Texts;
import io.gridspan.core.api.TraceRequest;
import io.gridspan.core.job.JobPath;
import io.gridspan.core.trace.files.Traces;
import io.gridspan.core.trace.metadata.TraceFolder;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * What is sent for the path or URL that a user has named: the traces, the metadata files that apply
 * to them, and sources. Whatever is wrong with these is an IllegalArgumentException, before
 * anything is sent.
 */
public final class TraceFiles implements Closeable {
  /** An OTF2 archive of more files goes as one zip file, which spares a request for each. */
  private static final int MAX_LOOSE_FILES = 1000;

  private final Map<String, Path> traces = new TreeMap<>();
  private final Map<String, Path> sources = new TreeMap<>();
  private final List<Path> temporary = new ArrayList<>();
  private String url = "";
  private List<String> skipped = List.of();

  public void addUrl(String address) {
    url = address;
  }

  /** A trace's file or anchor, or a folder of one trace or many. */
  public void addTraces(Path named) throws IOException {
    Path path = named.toAbsolutePath().normalize();
    boolean isFolder = Files.isDirectory(path);
    Path top = isFolder ? path : path.resolveSibling("");
    TraceFolder folder = isFolder ? TraceFolder.read(top) : TraceFolder.read(top, List.of(path));
    Texts.require(!folder.traces().isEmpty(), named + " holds no OTF2, Chrome JSON or Pajé trace");
    Set<Path> used = folder.usedFiles();
    if (folder.traces().size() > 1) {
      skipped =
          TraceFolder.sources(top).entrySet().stream()
              .filter(file -> !used.contains(file.getValue()))
              .map(Map.Entry::getKey)
              .toList();
    }
    // The folder gives a name to the archive that lies directly in it. The portal skips hidden
    // ones.
    boolean needsFolder =
        folder.traces().stream()
            .anyMatch(t -> t.files().size() > 1 && top.equals(t.path().getParent()));
    String name = Objects.toString(top.getFileName(), "").replaceFirst("^\\.+", "");
    Function<Path, String> place =
        file -> Path.of(needsFolder ? name : "").resolve(top.relativize(file)).toString();
    used.forEach(file -> traces.put(place.apply(file), file));
    int loose = used.size() > TraceRequest.MAX_FILES ? 1 : MAX_LOOSE_FILES;
    for (TraceFolder.Entry trace : folder.traces()) {
      if (trace.files().size() > loose) {
        trace.files().forEach(file -> traces.remove(place.apply(file)));
        addPacked(trace, place.apply(trace.path()));
      }
    }
    Texts.require(
        traces.size() <= TraceRequest.MAX_FILES
            && folder.traces().size() <= TraceRequest.MAX_TRACES,
        "one upload may have %d traces and %d files; send the folders in %s one by one"
            .formatted(TraceRequest.MAX_TRACES, TraceRequest.MAX_FILES, named));
  }

  /** A file, or all in a folder. */
  public void addSources(Path named) throws IOException {
    Texts.require(Files.exists(named), "there is no source " + named);
    TraceFolder.sources(named)
        .forEach(
            (path, file) -> {
              Path earlier = sources.put(path, file);
              Texts.require(
                  earlier == null || earlier.equals(file),
                  "%s and %s would both be %s; name a folder that holds both"
                      .formatted(earlier, file, path));
            });
    Texts.require(
        sources.size() <= TraceRequest.MAX_FILES,
        "a trace may have " + TraceRequest.MAX_FILES + " source files; name fewer");
  }

  /** The files in a folder of several traces that belong to none. */
  public List<String> skipped() {
    return skipped;
  }

  String url() {
    return url;
  }

  List<JobFiles.Entry> traces() {
    return entries(traces);
  }

  List<JobFiles.Entry> sources() {
    return entries(sources);
  }

  @Override
  public void close() throws IOException {
    for (Path file : temporary) {
      Files.deleteIfExists(file);
    }
  }

  private void addPacked(TraceFolder.Entry trace, String place) throws IOException {
    Path packed = Files.createTempFile("gridspan-trace", ".zip");
    temporary.add(packed);
    packed.toFile().deleteOnExit();
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(packed))) {
      Traces.pack(trace.path().resolveSibling(""), trace.files(), out);
    }
    traces.put(place + ".zip", packed);
    for (String path : List.copyOf(traces.keySet())) {
      if (TraceFolder.isMetadata(path)
          && path.regionMatches(true, 0, place + ".", 0, place.length() + 1)) {
        traces.put(place + ".zip" + TraceFolder.ENDING, traces.remove(path));
      }
    }
  }

  private static List<JobFiles.Entry> entries(Map<String, Path> files) {
    return files.entrySet().stream()
        .map(
            file ->
                new JobFiles.Entry(
                    file.getValue(), JobPath.normalize(file.getKey(), "the upload"), false, true))
        .toList();
  }
}
