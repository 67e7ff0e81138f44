package io.gridspan.portal.store.archive;

import java.io.IOException;
import java.io.InputStream;

/** Gets the members of an archive, in order. Names are as the archive has them. */
interface Members {
  /** The size is what the archive claims. */
  void file(String name, long size, boolean executable, InputStream content) throws IOException;

  void folder(String name);

  /** A hard link's target starts at the archive's top, and a symbolic link's beside the link. */
  void link(String name, String target, boolean hard);
}
