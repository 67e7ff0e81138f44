package io.gridspan.portal.traces;

import io.gridspan.core.trace.metadata.TraceFolder;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.settings.Setting;
import io.gridspan.portal.settings.Settings;
import io.gridspan.portal.store.BlobStore;
import io.gridspan.portal.store.Intake;
import io.gridspan.portal.store.archive.Unpacker;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.zip.ZipFile;
import org.springframework.stereotype.Component;

/** Unpacks a zip archive that has metadata files, as those do that the repository hands out. */
@Component
class Bundles {
  private final BlobStore store;
  private final Intake intake;
  private final long maxUnpacked;

  /** Unpacking takes memory. */
  private final Semaphore unpacking = new Semaphore(2, true);

  Bundles(BlobStore store, Intake intake, Settings settings) {
    this.store = store;
    this.intake = intake;
    maxUnpacked = settings.size(Setting.UNPACKED);
  }

  /** Any other files stay as they are; the indexer opens an archive of one trace. */
  List<StoredFile> unpack(Caller caller, List<StoredFile> files, BlobStore.Batch batch) {
    if (files.size() != 1 || !isBundle(store.path(files.get(0).sha256()))) {
      return files;
    }
    StoredFile bundle = files.get(0);
    unpacking.acquireUninterruptibly();
    try (Intake.Meter quota = intake.open(caller.id(), 0, bundle.size())) {
      List<StoredFile> unpacked =
          new Unpacker((content, limit) -> batch.put(content, limit.andThen(quota)), maxUnpacked)
              .unpack(store.path(bundle.sha256()), bundle.path()).stream()
                  .map(file -> new StoredFile(file.path(), file.sha256(), file.size()))
                  .toList();
      Received.checkTree(unpacked);
      return unpacked;
    } finally {
      unpacking.release();
    }
  }

  private static boolean isBundle(Path file) {
    try (ZipFile zip = new ZipFile(file.toFile(), StandardCharsets.ISO_8859_1)) {
      return zip.stream().anyMatch(entry -> TraceFolder.isMetadata(entry.getName()));
    } catch (IOException | IllegalArgumentException noWholeZip) {
      return false;
    }
  }
}
