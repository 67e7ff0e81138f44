package io.gridspan.core.trace.otf2;

import io.gridspan.core.trace.Definitions;
import io.gridspan.core.trace.Events;
import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.Selection;
import io.gridspan.core.trace.Trace;
import java.io.IOException;
import java.nio.file.Path;

/** An OTF2 archive, read in place. */
public final class Otf2Trace implements Trace {
  private final Archive archive;

  private Otf2Trace(Archive archive) {
    this.archive = archive;
  }

  /** Whether a file that begins so is an anchor. */
  public static boolean isAnchor(byte[] head) {
    return Anchor.begins(head);
  }

  /** Messages put {@code shownFolder} before the names of the archive's files. */
  public static Otf2Trace open(Path anchor, String shownFolder) throws IOException {
    return new Otf2Trace(new Archive(ArchiveFiles.beside(anchor, shownFolder)));
  }

  @Override
  public Format format() {
    return Format.OTF2;
  }

  @Override
  public Definitions definitions() {
    return archive.definitions;
  }

  @Override
  public Events events(int timeline) throws IOException {
    return new LocationEvents(archive, timeline);
  }

  @Override
  public boolean allowsParallelReading() {
    return true;
  }

  @Override
  public void cut(Selection selection, Path out) throws IOException {
    new ArchiveCut(archive, selection, out).write();
  }

  @Override
  public void close() {}
}
