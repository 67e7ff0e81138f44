package io.gridspan.portal.traces;

import io.gridspan.core.agent.Task;
import io.gridspan.core.trace.metadata.TraceFolder;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.settings.Settings;
import io.gridspan.portal.store.BlobStore;
import io.gridspan.portal.store.Intake;
import io.gridspan.portal.store.archive.MeteredUnpacking;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipFile;
import org.springframework.stereotype.Component;

/** Unpacks a zip archive that has metadata files, as those do that the repository hands out. */
@Component
class Bundles {
  private final BlobStore store;
  private final MeteredUnpacking unpacking;

  Bundles(BlobStore store, Intake intake, Settings settings) {
    this.store = store;
    unpacking = new MeteredUnpacking(store, intake, settings);
  }

  /** Any other files stay as they are; the indexer opens an archive of one trace. */
  List<StoredFile> unpack(Caller caller, List<StoredFile> files, BlobStore.Batch batch) {
    if (files.size() != 1 || !isBundle(store.path(files.get(0).sha256()))) {
      return files;
    }
    StoredFile bundle = files.get(0);
    Task.Input archive = new Task.Input(bundle.path(), bundle.sha256(), bundle.size(), false);
    List<StoredFile> unpacked =
        unpacking.unpack(caller.id(), List.of(archive), batch).get(0).stream()
            .map(file -> new StoredFile(file.path(), file.sha256(), file.size()))
            .toList();
    Received.checkTree(unpacked);
    return unpacked;
  }

  private static boolean isBundle(Path file) {
    try (ZipFile zip = new ZipFile(file.toFile(), StandardCharsets.ISO_8859_1)) {
      return zip.stream().anyMatch(entry -> TraceFolder.isMetadata(entry.getName()));
    } catch (IOException | IllegalArgumentException noWholeZip) {
      return false;
    }
  }
}
