package io.gridspan.gateway.files.staging;

import io.gridspan.core.job.JobPath;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.PatternSyntaxException;

/** Files inside a working directory, named by paths and globs. A folder stands for all it holds. */
public final class Patterns {
  public static final Patterns NONE = new Patterns(List.of());

  private static final int MAX_FILES = 100_000;
  private static final String EVERYTHING = "**";

  private final List<String> texts = new ArrayList<>();
  private final List<PathMatcher> globs = new ArrayList<>();

  /** Refuses a pattern that is malformed or leads out of the directory, and says why. */
  public Patterns(List<String> patterns) {
    for (String pattern : patterns) {
      String text =
          pattern.matches("\\./*")
              ? EVERYTHING
              : JobPath.normalize(pattern, "the working directory");
      texts.add(text);
      try {
        globs.add(FileSystems.getDefault().getPathMatcher("glob:" + text));
      } catch (PatternSyntaxException e) {
        globs.add(path -> false); // It may still be a file's very name.
      }
    }
  }

  public boolean isEmpty() {
    return texts.isEmpty();
  }

  List<String> texts() {
    return texts;
  }

  /** The path is relative and normal. */
  boolean includes(String path) {
    for (Path part = Path.of(path); part != null; part = part.getParent()) {
      for (int pattern = 0; pattern < texts.size(); pattern++) {
        if (texts.get(pattern).equals(part.toString()) || globs.get(pattern).matches(part)) {
          return true;
        }
      }
    }
    return false;
  }

  /** The plain files that it names, by their relative paths. It follows links. */
  SortedMap<String, BasicFileAttributes> find(Path directory) throws IOException {
    SortedMap<String, BasicFileAttributes> found = new TreeMap<>();
    for (String text : texts) {
      Path start = directory.resolve(text.replaceFirst("[^/]*[*?\\[{\\\\].*", ""));
      Files.walkFileTree(
          start,
          Set.of(FileVisitOption.FOLLOW_LINKS),
          Integer.MAX_VALUE,
          new Search(directory, text, found));
    }
    return found;
  }

  private final class Search extends SimpleFileVisitor<Path> {
    private final Path directory;
    private final int depth;
    private final Map<String, BasicFileAttributes> found;

    Search(Path directory, String text, Map<String, BasicFileAttributes> found) {
      this.directory = directory;
      this.found = found;
      depth = text.contains(EVERYTHING) ? Integer.MAX_VALUE : Path.of(text).getNameCount();
    }

    @Override
    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes about) {
      return mayHoldAny(folder) ? FileVisitResult.CONTINUE : FileVisitResult.SKIP_SUBTREE;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes about) throws IOException {
      String path = directory.relativize(file).toString();
      if (about.isRegularFile() && includes(path) && !Draft.isDraft(file)) {
        found.put(path, about);
      }
      if (found.size() > MAX_FILES) {
        throw new IOException("over " + MAX_FILES + " files match; stage an archive of them");
      }
      return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path file, IOException cause) throws IOException {
      boolean isHarmless =
          cause instanceof NoSuchFileException || cause instanceof FileSystemLoopException;
      if (!isHarmless && includes(directory.relativize(file).toString())) {
        throw cause;
      }
      return FileVisitResult.CONTINUE;
    }

    private boolean mayHoldAny(Path folder) {
      return folder.getNameCount() - directory.getNameCount() < depth
          || includes(directory.relativize(folder).toString());
    }
  }
}
