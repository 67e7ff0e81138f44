package io.gridspan.agents.spool;

import io.gridspan.core.PrivateFiles;
import io.gridspan.core.job.JobPath;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** The regular files of a job's folder at one moment, to tell later which are new or changed. */
public final class Baseline {
  /** The bytes of a path are limited too, so nothing deeper could be named. */
  private static final int MAX_DEPTH = JobPath.MAX_BYTES / 2;

  private final Set<String> entries;

  private Baseline(Set<String> entries) {
    this.entries = entries;
  }

  /**
   * What is new.
   *
   * @param files relative to the folder, and sorted
   * @param incomplete whether there were more files than asked for, or folders that cannot be read
   */
  public record Changes(List<Path> files, boolean incomplete) {}

  public static Baseline of(Path folder) throws IOException {
    Set<String> entries = new HashSet<>();
    walk(
        folder,
        (file, entry) -> {
          entries.add(entry);
          return true;
        });
    return new Baseline(entries);
  }

  public static Baseline read(Path file) throws IOException {
    return new Baseline(new HashSet<>(Arrays.asList(Files.readString(file).split("\0", -1))));
  }

  public void writeTo(Path file) throws IOException {
    PrivateFiles.replaceWithoutSync(file, String.join("\0", entries));
  }

  /** Follows no link. */
  public Changes changesIn(Path folder, int maxFiles) throws IOException {
    List<Path> files = new ArrayList<>();
    boolean complete =
        walk(
            folder,
            (file, entry) ->
                entries.contains(entry) || (files.size() < maxFiles && files.add(file)));
    Collections.sort(files);
    return new Changes(files, !complete);
  }

  /** Whether the file of this relative name is as it was. */
  public boolean holds(Path name, BasicFileAttributes about) {
    return entries.contains(entry(name, about));
  }

  private static String entry(Path name, BasicFileAttributes about) {
    return about.size() + " " + about.lastModifiedTime().to(TimeUnit.NANOSECONDS) + " " + name;
  }

  private interface Visitor {
    /** False ends the walk. */
    boolean visit(Path file, String entry);
  }

  private static boolean walk(Path folder, Visitor visitor) throws IOException {
    AtomicBoolean complete = new AtomicBoolean(true);
    Files.walkFileTree(
        folder,
        Set.of(),
        MAX_DEPTH,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes about) {
            Path name = folder.relativize(file);
            String entry = entry(name, about);
            if (about.isDirectory()) {
              complete.set(false);
            } else if (about.isRegularFile() && !visitor.visit(name, entry)) {
              complete.set(false);
              return FileVisitResult.TERMINATE;
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException failure) {
            complete.set(false);
            return FileVisitResult.CONTINUE;
          }
        });
    return complete.get();
  }
}
