package io.gridspan.core.trace.metadata;

import io.gridspan.core.Texts;
import io.gridspan.core.trace.files.TraceFinder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The traces in a folder, each with what the metadata files say of it. Those named gridspan.meta
 * apply to all traces beside and below them, the nearest last, and NAME.meta to the trace NAME.
 *
 * @param metadataFiles those that were read
 */
public record TraceFolder(List<Entry> traces, Set<Path> metadataFiles) {
  public static final String FOR_FOLDER = "gridspan.meta";
  public static final String ENDING = ".meta";

  /** In an archive from the portal, it names the traces that could not be put in. */
  public static final String LEFT_OUT = "LEFT-OUT.txt";

  /**
   * One trace.
   *
   * @param path its file or anchor
   * @param sources by their paths among the trace's sources
   */
  public record Entry(Path path, List<Path> files, Metadata metadata, Map<String, Path> sources) {}

  /** What is wrong with a metadata file is an IllegalArgumentException. */
  public static TraceFolder read(Path folder) throws IOException {
    return read(folder, TraceFinder.find(folder));
  }

  /** As {@link #read(Path)}, for these traces in the folder alone. */
  public static TraceFolder read(Path folder, List<Path> traces) throws IOException {
    Reader reader = new Reader(folder);
    List<Entry> entries = new ArrayList<>();
    for (Path trace : traces) {
      entries.add(reader.entry(trace));
    }
    // Source code may come as an archive, or with traces for its own tests.
    Set<Path> sources = new HashSet<>();
    entries.forEach(entry -> sources.addAll(entry.sources().values()));
    entries.removeIf(entry -> sources.contains(entry.path()));
    return new TraceFolder(entries, reader.read.keySet());
  }

  public static boolean isMetadata(String name) {
    return plain(name).endsWith(ENDING);
  }

  /**
   * The files in a folder by their paths from it, or a file by its name. Hidden ones are left out.
   */
  public static Map<String, Path> sources(Path named) throws IOException {
    if (!Files.isDirectory(named)) {
      return Map.of(String.valueOf(named.getFileName()), named);
    }
    Map<String, Path> found = new TreeMap<>();
    try (Stream<Path> files = Files.walk(named, FileVisitOption.FOLLOW_LINKS)) {
      files.filter(Files::isRegularFile).forEach(f -> found.put(named.relativize(f).toString(), f));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    found.keySet().removeIf(path -> ("/" + path).contains("/."));
    return found;
  }

  /** Every file that belongs to a trace, or says something of one. */
  public Set<Path> usedFiles() {
    Set<Path> used = new TreeSet<>(metadataFiles);
    for (Entry trace : traces) {
      used.addAll(trace.files());
      used.addAll(trace.sources().values());
    }
    return used;
  }

  /** Notepad adds an ending of its own. */
  private static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replaceFirst("\\.txt$", "");
  }

  private record Said(Metadata metadata, Map<String, Path> sources) {}

  private static final class Reader {
    private final Path top;
    private final Map<Path, Map<String, Path>> listings = new HashMap<>();
    final Map<Path, Said> read = new HashMap<>();

    Reader(Path top) {
      this.top = top;
    }

    Entry entry(Path trace) throws IOException {
      List<Path> files = new ArrayList<>();
      Path folder = top;
      for (Path step : top.relativize(trace)) {
        find(folder, FOR_FOLDER).ifPresent(files::add);
        find(folder, step + ENDING).ifPresent(files::add);
        folder = folder.resolve(step);
      }
      Metadata metadata = Metadata.NONE;
      Map<String, Path> sources = new TreeMap<>();
      for (Path file : files) {
        Said said = read(file);
        metadata = said.metadata().over(metadata);
        sources.putAll(said.sources());
      }
      return new Entry(trace, TraceFinder.filesOf(trace), metadata, sources);
    }

    private Optional<Path> find(Path folder, String name) throws IOException {
      Map<String, Path> listing = listings.get(folder);
      if (listing == null) {
        listing = new HashMap<>();
        try (Stream<Path> files = Files.list(folder)) {
          for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
            listing.put(plain(String.valueOf(file.getFileName())), file);
          }
        }
        listings.put(folder, listing);
      }
      return Optional.ofNullable(listing.get(plain(name)));
    }

    private Said read(Path file) throws IOException {
      Said said = read.get(file);
      if (said == null) {
        String name = top.relativize(file).toString();
        MetadataFile parsed = MetadataFile.read(file, name);
        said = new Said(parsed.metadata(), new TreeMap<>());
        for (String source : parsed.sources()) {
          Path place = top.relativize(file).resolveSibling(source.replace('\\', '/')).normalize();
          Texts.require(
              !place.isAbsolute() && !place.startsWith(".."),
              name + ": the source '" + source + "' lies outside the folder that is uploaded");
          Texts.require(
              Files.exists(top.resolve(place)), name + ": there is no source '" + source + "'");
          Texts.require(
              !file.startsWith(top.resolve(place)),
              name + ": the source '" + source + "' holds the traces too; name a folder below it");
          said.sources().putAll(sources(top.resolve(place)));
        }
        read.put(file, said);
      }
      return said;
    }
  }
}
