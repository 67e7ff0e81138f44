package io.gridspan.portal.store.archive;

import io.gridspan.core.Sizes;
import io.gridspan.core.Texts;
import io.gridspan.core.agent.Task;
import io.gridspan.core.api.JobRequest;
import io.gridspan.core.archive.Archives;
import io.gridspan.core.archive.Members;
import io.gridspan.core.job.JobPath;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.store.Blob;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongConsumer;

/**
 * Turns archives into lists of stored files. Nothing is ever written under a name from an archive,
 * and a link becomes a copy of what it leads to. Its limits hold for all its archives together.
 */
public final class Unpacker {
  private static final int MAX_MEMBERS = 4 * JobRequest.MAX_FILES;

  private final Sink sink;
  private final long maxBytes;
  private long bytes;
  private int members;

  /** Stores one file, and tells the meter of each piece first. */
  public interface Sink {
    Blob put(InputStream content, LongConsumer meter) throws IOException;
  }

  public Unpacker(Sink sink, long maxBytes) {
    this.sink = sink;
    this.maxBytes = maxBytes;
  }

  /** Returns the files in the order of their paths, or refuses with the cause. */
  public List<Task.Input> unpack(Path file, String name) {
    Contents contents = new Contents();
    try {
      Archives.read(file, contents);
      return contents.finish();
    } catch (IllegalArgumentException e) {
      throw Refusal.invalid("the archive " + name + " is refused: " + e.getMessage());
    } catch (IOException e) {
      throw Refusal.invalid(
          "the archive "
              + name
              + " cannot be read"
              + (e.getMessage() == null ? "" : " (" + e.getMessage() + ")")
              + "; it is damaged or cut short, or holds a sparse file of over 2 GiB");
    }
  }

  private void expect(long more) {
    if (more > maxBytes - bytes) {
      throw Refusal.tooLarge(
          "a job's archives may expand to " + Sizes.format(maxBytes) + "; these expand to more");
    }
  }

  private void spend(long more) {
    expect(more);
    bytes += more;
  }

  private void count() {
    Texts.require(++members <= MAX_MEMBERS, "it has over " + MAX_MEMBERS + " members");
  }

  private final class Contents implements Members {
    private final NavigableMap<String, Task.Input> files = new TreeMap<>();
    private final NavigableMap<String, String> links = new TreeMap<>();
    private final Set<String> folders = new TreeSet<>(Comparator.reverseOrder());

    @Override
    public void file(String name, long size, boolean executable, InputStream content)
        throws IOException {
      count();
      expect(size);
      String path = JobPath.normalize(name);
      Blob blob = sink.put(content, Unpacker.this::spend);
      links.remove(path);
      add(new Task.Input(path, blob.sha256(), blob.size(), executable));
    }

    @Override
    public void folder(String name) {
      count();
      if (!name.matches("[./]?/?")) {
        folders.add(JobPath.normalize(name));
      }
    }

    @Override
    public void link(String name, String target, boolean hard) {
      count();
      Path path = Path.of(JobPath.normalize(name));
      Texts.line(target, "the target of the link '" + path + "'", JobPath.MAX_BYTES);
      Path end = (hard ? Path.of(target) : path.resolveSibling(target)).normalize();
      Texts.require(
          !end.isAbsolute() && !end.startsWith(".."),
          "the link '" + path + "' leads out of the job's folder");
      files.remove(path.toString());
      links.put(path.toString(), end.toString());
    }

    List<Task.Input> finish() throws IOException {
      for (String folder : folders) {
        if (below(files, folder).isEmpty() && below(links, folder).isEmpty()) {
          // A job has files only, and a Makefile may count on its empty folders.
          file(folder + "/.keep", 0, false, InputStream.nullInputStream());
        }
      }
      while (!links.isEmpty()) {
        int open = links.size();
        List.copyOf(links.keySet()).forEach(this::follow);
        if (links.size() == open) {
          throw new IllegalArgumentException(
              "the link '" + links.firstKey() + "' leads to nothing in it, or in a circle");
        }
      }
      Texts.require(!files.isEmpty(), "it holds no files");
      return List.copyOf(files.values());
    }

    /** Replaces a link by copies, unless other links have to be followed first. */
    private void follow(String link) {
      String target = Objects.requireNonNull(links.get(link));
      List<Task.Input> found =
          files.containsKey(target)
              ? List.of(files.get(target))
              : List.copyOf(below(files, target).values());
      if (found.isEmpty() || !below(links, target).isEmpty()) {
        return;
      }
      links.remove(link);
      for (Task.Input file : found) {
        spend(file.size());
        String path = JobPath.normalize(link + file.path().substring(target.length()));
        add(new Task.Input(path, file.sha256(), file.size(), file.executable()));
      }
    }

    private void add(Task.Input file) {
      if (!Archives.isLitter(file.path())) {
        files.put(file.path(), file);
      }
      Texts.require(
          files.size() <= JobRequest.MAX_FILES, "it holds over " + JobRequest.MAX_FILES + " files");
    }

    private static <V> Map<String, V> below(NavigableMap<String, V> paths, String folder) {
      // '0' is the character after '/'.
      return paths.subMap(folder + "/", folder + "0");
    }
  }
}
