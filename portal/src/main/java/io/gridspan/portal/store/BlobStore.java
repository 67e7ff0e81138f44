package io.gridspan.portal.store;

import io.gridspan.core.FileErrors;
import io.gridspan.core.PrivateFiles;
import io.gridspan.core.Sha256;
import io.gridspan.portal.common.Commits;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.util.FileSystemUtils;

/**
 * Files in DATA/store, named by their SHA-256. A file is on disk for good before the database names
 * it, and is removed only after the database has ceased to. In between, a {@link Batch} pins it.
 */
@Component
public class BlobStore {
  private static final Logger LOG = LoggerFactory.getLogger(BlobStore.class);

  /** While a backup holds this advisory lock, no file is removed. It is "keep all" in ASCII. */
  public static final long KEEP_ALL = 0x6b65657020616c6cL;

  private static final String FOLDER = "store";

  /** In the data folder: names the database that the store belongs to. */
  public static final String MARK = FOLDER + "/installation";

  /** Left free for the database, which often shares the disk. */
  private static final long RESERVE_BYTES = 256L << 20;

  private static final long CHECK_DISK_EVERY = 16L << 20;

  private final Path root;
  private final Path incoming;
  private final JdbcClient sql;
  private final Map<String, Integer> pins = new HashMap<>();

  /** Files whose use is being looked up. A pin withdraws the entry, as the answer may be stale. */
  private final Map<String, Object> suspects = new HashMap<>();

  BlobStore(Settings settings, JdbcClient sql) throws IOException {
    this.sql = sql;
    root = PrivateFiles.createFolders(settings.data().resolve(FOLDER));
    checkPairing();
    incoming = root.resolve("incoming");
    FileSystemUtils.deleteRecursively(incoming);
    Files.createDirectory(incoming);
  }

  public Path path(String sha256) {
    return root.resolveSibling(name(sha256));
  }

  /** A file's path in the data folder. */
  public static String name(String sha256) {
    return FOLDER + "/" + sha256.substring(0, 2) + "/" + sha256;
  }

  /** Close it after the transaction that names its files has ended. */
  public Batch batch() {
    return new Batch();
  }

  /** Removes those of these files that nothing uses, once the current transaction has committed. */
  public void release(Collection<String> digests) {
    Commits.afterwards(() -> digests.forEach(this::removeIfUnused));
  }

  /** Finds what a killed portal left behind. */
  @Scheduled(initialDelay = 5, fixedDelay = 24 * 3600, timeUnit = TimeUnit.SECONDS)
  void sweep() throws IOException {
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(root, "??")) {
      for (Path folder : folders) {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
          files.forEach(file -> removeIfUnused(String.valueOf(file.getFileName())));
        }
      }
    }
  }

  /** No lock is held over the query, since others hold a connection while they wait for it. */
  private void removeIfUnused(String sha256) {
    Object suspicion = new Object();
    synchronized (this) {
      if (pins.containsKey(sha256) || !sha256.matches("[0-9a-f]{64}")) {
        return;
      }
      suspects.put(sha256, suspicion);
    }
    try {
      String query =
          "select not pg_try_advisory_xact_lock_shared(?) or exists (select from blob_uses where sha256 = ?)";
      boolean used = sql.sql(query).params(KEEP_ALL, sha256).query(Boolean.class).single();
      synchronized (this) {
        if (suspects.remove(sha256, suspicion) && !used) {
          Files.deleteIfExists(path(sha256));
        }
      }
    } catch (IOException | DataAccessException e) {
      LOG.warn("{} is left for the daily sweep: {}", path(sha256), e.toString());
    }
  }

  /** With another database, every file here would look unused and be removed. */
  private void checkPairing() throws IOException {
    String database = sql.sql("select id::text from installation").query(String.class).single();
    Path mark = root.resolveSibling(MARK);
    if (Files.exists(mark)) {
      if (!Files.readString(mark).strip().equals(database)) {
        throw new IOException(
            root + " belongs to another database; restore that one, or use another data folder");
      }
    } else if (sql.sql("select exists (select from blob_uses)").query(Boolean.class).single()) {
      throw new IOException(
          "the database names files that are not in " + root + "; restore its data folder");
    } else {
      PrivateFiles.replace(mark, database + "\n");
    }
  }

  /** Files on their way into the database. Those that did not get there go when it is closed. */
  public final class Batch implements AutoCloseable {
    private final List<String> pinned = new ArrayList<>();

    private Batch() {}

    /**
     * Stores a stream to its end.
     *
     * @param meter is told of each piece's size before it is written, and may refuse by throwing
     * @throws IOException if the stream cannot be read; a failure to write is a {@link Refusal}
     */
    public Blob put(InputStream in, LongConsumer meter) throws IOException {
      Path draft = incoming.resolve(UUID.randomUUID().toString());
      MessageDigest digest = Sha256.start();
      byte[] buffer = new byte[1 << 16];
      long size = 0;
      boolean reading = false;
      try (FileChannel file =
          FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
        OutputStream out = new DigestOutputStream(Channels.newOutputStream(file), digest);
        for (int count = buffer.length; count == buffer.length; size += count) {
          reading = true;
          count = in.readNBytes(buffer, 0, buffer.length);
          reading = false;
          meter.accept(count);
          if (size % CHECK_DISK_EVERY == 0 && root.toFile().getUsableSpace() < RESERVE_BYTES) {
            throw new IOException("its disk is nearly full");
          }
          out.write(buffer, 0, count);
        }
        file.force(true);
        return keep(draft, new Blob(Sha256.finish(digest), size));
      } catch (IOException e) {
        if (reading) {
          throw e;
        }
        LOG.error("cannot write to {}: {}", root, FileErrors.describe(e));
        throw new Refusal(
            HttpStatus.INSUFFICIENT_STORAGE,
            "the portal cannot store this: " + FileErrors.describe(e) + "; tell an administrator");
      } finally {
        Files.deleteIfExists(draft);
      }
    }

    /** Keeps a stored file for as long as this batch is open. */
    public void pin(String sha256) {
      synchronized (BlobStore.this) {
        pins.merge(sha256, 1, Integer::sum);
        suspects.remove(sha256);
        pinned.add(sha256);
      }
    }

    private Blob keep(Path draft, Blob blob) throws IOException {
      pin(blob.sha256());
      Path target = path(blob.sha256());
      Path folder = target.resolveSibling("");
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
        PrivateFiles.syncFolder(root);
      }
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
      PrivateFiles.syncFolder(folder);
      return blob;
    }

    @Override
    public void close() {
      synchronized (BlobStore.this) {
        pinned.forEach(sha256 -> pins.computeIfPresent(sha256, (key, n) -> n == 1 ? null : n - 1));
      }
      release(pinned);
    }
  }
}
