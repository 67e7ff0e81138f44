package io.gridspan.portal.traces;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.gridspan.core.PrivateFiles;
import io.gridspan.core.trace.Definitions;
import io.gridspan.core.trace.Progress;
import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.index.TraceIndex;
import io.gridspan.portal.settings.Settings;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.util.FileSystemUtils;

/** The indexes in DATA/indexes, named by their traces' digests. Any of them can be made again. */
@Component
public class Indexes {
  public static final String FOLDER = "indexes";

  private static final Logger LOG = LoggerFactory.getLogger(Indexes.class);

  /** Timelines, regions and cells of all open indexes; some 100 MiB. */
  private static final long MAX_OPEN_ITEMS = 1_000_000;

  private final Path root;
  private final JdbcClient sql;
  private final Cache<String, TraceIndex> open =
      Caffeine.newBuilder()
          .maximumWeight(MAX_OPEN_ITEMS)
          .weigher((String digest, TraceIndex index) -> weigh(index))
          .expireAfterAccess(Duration.ofMinutes(30))
          .build();

  Indexes(Settings settings, JdbcClient sql) throws IOException {
    this.sql = sql;
    root = PrivateFiles.createFolders(settings.data().resolve(FOLDER));
  }

  /** Empty if it is missing, damaged or of another version. */
  Optional<TraceIndex> find(String digest) {
    return Optional.ofNullable(open.get(digest, this::read));
  }

  TraceIndex build(String digest, Trace trace, Scratch.Folder scratch, Progress progress)
      throws IOException {
    Path draft = scratch.path().resolve("index");
    TraceIndex.build(trace, draft, progress);
    synchronized (this) {
      if (find(digest).isEmpty()) {
        FileSystemUtils.deleteRecursively(root.resolve(digest));
        Files.move(
            draft, Files.createDirectories(root).resolve(digest), StandardCopyOption.ATOMIC_MOVE);
      }
    }
    return find(digest).orElseThrow(() -> new IOException("a new index cannot be read back"));
  }

  /** Removes those of deleted traces. No trace may be in the making meanwhile. */
  void sweep() throws IOException {
    Set<String> used =
        sql.sql("select digest from traces where digest is not null").query(String.class).set();
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(root)) {
      for (Path folder : folders) {
        String digest = String.valueOf(folder.getFileName());
        if (!used.contains(digest)) {
          open.invalidate(digest);
          FileSystemUtils.deleteRecursively(folder);
        }
      }
    }
  }

  private @Nullable TraceIndex read(String digest) {
    Path folder = root.resolve(digest);
    try {
      return TraceIndex.isWhole(folder) ? TraceIndex.open(folder) : null;
    } catch (IOException | RuntimeException e) {
      LOG.warn("the index {} is made again: {}", folder, e.toString());
      return null;
    }
  }

  /** One that is heavier than the whole cache would never stay in it. */
  private static int weigh(TraceIndex index) {
    Definitions definitions = index.definitions();
    long items =
        1000L
            + definitions.timelines().size()
            + 2L * definitions.regions().size()
            + index.matrix().cells().size();
    return (int) Math.min(items, MAX_OPEN_ITEMS / 2);
  }
}
