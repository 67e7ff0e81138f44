package io.gridspan.portal;

import io.gridspan.portal.backup.Backup;
import io.gridspan.portal.backup.Manifest;
import io.gridspan.portal.store.BlobStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code gridspan backup}. */
@Command(
    name = "backup",
    description = {
      "Writes a portal's database, files and settings, as of one moment, to a file.",
      "The portal may be running. The file holds secrets; see docs/operation.md."
    })
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
final class BackupCommand extends DataCommand {
  @Parameters(paramLabel = "FILE", description = "Where to write. It must not exist yet.")
  private Path file;

  @Override
  int run() throws IOException {
    try {
      // Not Files.exists, which would take a lack of permission for absence.
      Files.size(data().resolve(BlobStore.MARK));
    } catch (NoSuchFileException e) {
      return complain(data() + " holds no portal's data; give --data", WRONG_CALL);
    }
    Manifest written = Backup.write(settings(data().toRealPath(), 0), file.toAbsolutePath());
    System.out.println("Wrote " + written.summary() + " to " + file);
    written.gaps().forEach(gap -> say("the backup lacks " + gap));
    return written.gaps().isEmpty() ? 0 : 1;
  }
}
