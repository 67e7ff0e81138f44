package io.gridspan.gateway.launch;

import io.gridspan.core.FileErrors;
import io.gridspan.core.Folders;
import io.gridspan.core.PrivateFiles;
import io.gridspan.core.job.Address;
import io.gridspan.gateway.library.Library;
import io.gridspan.gateway.link.LinkSettings;
import io.gridspan.gateway.rank.RankCredentials;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;

/**
 * The files of one running site.
 *
 * @param folder private and on this node, for the gateway's socket and the launcher's own files
 * @param jobFile on the storage that the site's nodes share
 */
public record SiteFiles(Path cache, Path folder, Path jobFile) {
  /** A Unix socket's path has at most 107 bytes, and Open MPI adds some 60 of its own. */
  private static final int MAX_TEMPORARY_PATH = 24;

  static SiteFiles create(Map<String, String> environment, RankCredentials credentials)
      throws LaunchException {
    Path cache = Folders.cache(environment);
    return new SiteFiles(
        cache,
        createFolder(environment, credentials),
        cache.resolve("jobs").resolve(credentials.idInHex()));
  }

  /** Makes a private folder on this node, with a path short enough for sockets. */
  public static Path createFolder(Map<String, String> environment, RankCredentials credentials)
      throws LaunchException {
    String preferred = environment.getOrDefault("TMPDIR", "");
    boolean usable =
        preferred.startsWith("/")
            && preferred.length() <= MAX_TEMPORARY_PATH
            && Files.isWritable(Path.of(preferred));
    String id = credentials.idInHex();
    Path folder = Path.of(usable ? preferred : "/tmp", "gridspan-" + id.substring(0, 10));
    try {
      Files.createDirectory(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } catch (IOException e) {
      throw new LaunchException(
          "cannot create %s: %s; set TMPDIR to a folder with a short path"
              .formatted(folder, FileErrors.describe(e)));
    }
    return folder;
  }

  Path socket() {
    return folder.resolve("gateway");
  }

  void writeJobFile(
      RankCredentials credentials, LinkSettings site, Library library, List<Address> addresses)
      throws LaunchException {
    String text =
        new JobFile(credentials, site, library.sharedObject(), socket(), addresses, false).text();
    try {
      Files.createDirectories(cache.resolve("jobs"));
      PrivateFiles.create(jobFile, text);
    } catch (IOException e) {
      throw new LaunchException(
          "cannot write %s: %s; set GRIDSPAN_CACHE to a folder that all nodes share"
              .formatted(jobFile, FileErrors.describe(e)));
    }
  }

  /** Removes what it can. What stays holds nothing of use once the job is over. */
  void delete() {
    delete(jobFile.toFile());
    delete(folder.toFile());
  }

  private static void delete(File file) {
    File[] children = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
    for (File child : children == null ? new File[0] : children) {
      delete(child);
    }
    file.delete();
  }
}
