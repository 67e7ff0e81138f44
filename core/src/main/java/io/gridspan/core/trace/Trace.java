package io.gridspan.core.trace;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;

/**
 * An open trace of any format. It keeps its definitions in memory and its events on disk, and is
 * for one thread. Whatever is wrong with its files is a {@link BadTrace}.
 */
public interface Trace extends Closeable {
  Format format();

  Definitions definitions();

  /** The events of the timeline with this place in {@link Definitions#timelines}. */
  Events events(int timeline) throws IOException;

  /** Whether several threads may read {@link #events}, each of timelines of its own. */
  default boolean allowsParallelReading() {
    return false;
  }

  /**
   * Writes the selected part as a legal trace of the same format. Definitions stay, calls that are
   * open at an edge are entered or left there, and a message stays only with every end it has.
   *
   * @param out does not exist yet; it becomes a folder for OTF2, and otherwise a plain file
   */
  void cut(Selection selection, Path out) throws IOException;
}
