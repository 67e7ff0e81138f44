package io.gridspan.core.archive;

import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** Zip, and tar in any {@link Compression}. */
public final class Archives {
  private static final Pattern ENDING =
      Pattern.compile("(?i)\\.(zip|tar|tar\\.(gz|bz2|xz|zstd?)|tgz|tbz2?|txz|tzst)$");
  private static final Pattern LITTER =
      Pattern.compile("(^|/)(__MACOSX(/|$)|\\._[^/]*$|\\.DS_Store$)");

  private Archives() {}

  public static boolean isArchiveName(String name) {
    return ENDING.matcher(name).find();
  }

  public static String withoutEnding(String name) {
    return ENDING.matcher(name).replaceFirst("");
  }

  /** Whether macOS added the member with this path. */
  public static boolean isLitter(String path) {
    return LITTER.matcher(path).find();
  }

  /** Whether a file that starts so, once it is uncompressed, is an archive. */
  public static boolean matches(byte[] head) {
    return ZipReader.matches(head) || TarArchiveInputStream.matches(head, head.length);
  }

  /** Damage is an IOException, or an IllegalArgumentException that says what is wrong. */
  public static void read(Path file, Members members) throws IOException {
    if (ZipReader.matches(file)) {
      ZipReader.read(file, members);
    } else {
      TarReader.read(file, members);
    }
  }
}
