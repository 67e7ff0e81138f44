package io.gridspan.portal.operation;

import io.gridspan.portal.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.io.Resource;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Serves the gridspan command, for a site or a laptop that has Java and nothing else. */
@RestController
class KitDownload {
  private final Settings settings;
  private boolean packed;

  KitDownload(Settings settings) {
    this.settings = settings;
  }

  @GetMapping("/kit/gridspan.tar.gz")
  ResponseEntity<Resource> kit() throws IOException {
    return ResponseEntity.ok()
        .contentType(MediaType.valueOf("application/gzip"))
        .header(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=gridspan.tar.gz")
        .body(new FileSystemResource(archive()));
  }

  private synchronized Path archive() throws IOException {
    Path archive = settings.data().resolve("kit.tar.gz");
    if (!packed || !Files.exists(archive)) {
      try (TarArchiveOutputStream tar =
          new TarArchiveOutputStream(
              new GZIPOutputStream(Files.newOutputStream(archive), 1 << 16))) {
        add(tar, "gridspan", 0755);
        add(tar, "base.sh", 0644);
        add(tar, "gridspan.jar", 0644);
      }
      packed = true;
    }
    return archive;
  }

  private void add(TarArchiveOutputStream tar, String name, int mode) throws IOException {
    Path file = settings.kit().resolve(name);
    TarArchiveEntry entry = new TarArchiveEntry("gridspan/" + name);
    entry.setSize(Files.size(file));
    entry.setMode(mode);
    entry.setModTime(Files.getLastModifiedTime(file));
    tar.putArchiveEntry(entry);
    Files.copy(file, tar);
    tar.closeArchiveEntry();
  }
}
