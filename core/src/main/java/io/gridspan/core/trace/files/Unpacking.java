package io.gridspan.core.trace.files;

import io.gridspan.core.Texts;
import io.gridspan.core.archive.Archives;
import io.gridspan.core.archive.Members;
import io.gridspan.core.job.JobPath;
import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Limits;
import io.gridspan.core.trace.Progress;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Objects;

/** Writes an archive's files into an empty folder. It makes no symbolic link, so none leads out. */
public final class Unpacking implements Members {
  private static final int MAX_MEMBERS = 2 * Limits.TIMELINES + 10_000;

  private final String name;
  private final long size;
  private final Path folder;
  private final Progress progress;
  private final byte[] buffer = new byte[64 << 10];
  private String place = "at its start";
  private int members;
  private long expected = 1;
  private long written;

  private Unpacking(String name, long size, Path folder, Progress progress) {
    this.name = name;
    this.size = size;
    this.folder = folder;
    this.progress = progress;
  }

  /** The name is the archive's in messages. */
  public static void unpack(Path archive, String name, Path folder, Progress progress)
      throws IOException {
    Unpacking members = new Unpacking(name, Files.size(archive), folder, progress);
    try {
      Archives.read(archive, members);
    } catch (UncheckedIOException notTheArchivesFault) {
      throw notTheArchivesFault.getCause();
    } catch (BadTrace | ClosedChannelException e) {
      throw e;
    } catch (IllegalArgumentException e) {
      throw new BadTrace(name + ", " + members.place, "the archive is refused: " + e.getMessage());
    } catch (IOException e) {
      throw new BadTrace(
          name + ", " + members.place,
          "the archive is damaged or cut short ("
              + Objects.requireNonNullElse(e.getMessage(), "it ends too early")
              + ")");
    }
  }

  @Override
  public void expands(long packed, long plain) throws BadTrace {
    Expansion.check(name, packed, plain);
    expected = Math.max(1, (long) ((double) plain / Math.max(1, packed) * size));
  }

  @Override
  public void file(String member, long claimed, boolean executable, InputStream content)
      throws IOException {
    Path file = enter(member);
    Expansion.check(name, size, Math.max(claimed, written + claimed));
    long end = written + claimed;
    try (OutputStream out = create(file)) {
      for (int count; (count = content.read(buffer)) >= 0; ) {
        written += count;
        Texts.require(written <= end, "it is longer than its header says");
        write(out, count);
      }
    }
    Texts.require(written == end, "it is shorter than its header says");
  }

  @Override
  public void folder(String member) {
    count();
  }

  /** Tar stores a second file as a hard link where a file system had merged equal ones. */
  @Override
  public void link(String member, String target, boolean hard) {
    Path file = enter(member);
    if (hard) {
      Path original = folder.resolve(JobPath.normalize(target, "the archive"));
      Texts.require(Files.isRegularFile(original), "it is a link to nothing in the archive");
      try {
        Files.createDirectories(file.getParent());
        if (!Files.exists(file)) {
          Files.createLink(file, original);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private Path enter(String member) {
    count();
    String path = JobPath.normalize(member.replaceFirst("^/+", ""), "the archive");
    place = "at " + path;
    Path file = folder.resolve(path);
    Texts.require(!Files.isDirectory(file), "it is both a file and a folder");
    for (Path above = file.getParent();
        above != null && !Files.isDirectory(above);
        above = above.getParent()) {
      Texts.require(!Files.exists(above, LinkOption.NOFOLLOW_LINKS), "it lies inside a file");
    }
    return file;
  }

  private void count() {
    Texts.require(++members <= MAX_MEMBERS, "it has over " + MAX_MEMBERS + " members");
  }

  private static OutputStream create(Path file) {
    try {
      Files.createDirectories(file.getParent());
      return Files.newOutputStream(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void write(OutputStream out, int count) {
    try {
      out.write(buffer, 0, count);
      progress.reached(Math.min(1, (double) written / expected));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
