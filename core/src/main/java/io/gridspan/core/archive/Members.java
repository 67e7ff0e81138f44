package io.gridspan.core.archive;

import java.io.IOException;
import java.io.InputStream;

/** Gets the members of an archive, in order. Names are as the archive has them. */
public interface Members {
  /** Hears, as early as can be known, that so many of the archive's bytes expand to so many. */
  default void expands(long packed, long plain) throws IOException {}

  /** The size is what the archive claims. */
  void file(String name, long size, boolean executable, InputStream content) throws IOException;

  void folder(String name);

  /** A hard link's target starts at the archive's top, and a symbolic link's beside the link. */
  void link(String name, String target, boolean hard);
}
