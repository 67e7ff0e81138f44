package io.gridspan.portal.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.PrivateFiles;
import io.gridspan.core.job.JobPath;
import io.gridspan.portal.common.StoredJson;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** A backup that has been read through and found whole. */
final class BackupFile implements Closeable {
  private static final int MAX_MANIFEST_BYTES = 256 << 20;

  private final ZipFile zip;
  private final Manifest manifest;

  private BackupFile(ZipFile zip) throws IOException {
    this.zip = zip;
    for (ZipEntry entry : Collections.list(zip.entries())) {
      verify(entry);
    }
    try (InputStream in = read(Manifest.ENTRY)) {
      String json = new String(in.readNBytes(MAX_MANIFEST_BYTES), UTF_8);
      manifest = Objects.requireNonNull(StoredJson.read(json, Manifest.class));
    } catch (RuntimeException e) {
      throw new ZipException(Manifest.ENTRY + " cannot be understood");
    }
    for (String table : manifest.rows().keySet()) {
      read(Manifest.TABLES + table).close();
    }
    if (files().stream().map(ZipEntry::getName).mapToLong(Manifest::sumOf).sum()
        != manifest.nameSum()) {
      throw new ZipException("its files are not the " + manifest.files() + " that were saved");
    }
    files().forEach(BackupFile::pathOf);
  }

  static BackupFile open(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new IOException(file + " is a folder; name the file that 'gridspan backup' wrote");
    }
    try {
      ZipFile zip = new ZipFile(file.toFile());
      try {
        return new BackupFile(zip);
      } catch (IOException | RuntimeException e) {
        zip.close();
        throw e;
      }
    } catch (ZipException | EOFException | IllegalArgumentException e) {
      throw new IOException(file + " is damaged, or is no backup: " + e.getMessage(), e);
    }
  }

  Manifest manifest() {
    return manifest;
  }

  InputStream table(String name) throws IOException {
    return read(Manifest.TABLES + name);
  }

  /** Writes the files for good, and leaves alone those that are there. */
  void unpack(Path data) throws IOException {
    Set<Path> folders = new HashSet<>();
    for (ZipEntry entry : files()) {
      Path target = data.resolve(pathOf(entry));
      if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
        continue;
      }
      Path folder = PrivateFiles.createFolders(target.resolveSibling(""));
      Collections.addAll(folders, folder, folder.resolveSibling(""));
      try (InputStream in = zip.getInputStream(entry);
          FileChannel out =
              FileChannel.open(target, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
        in.transferTo(Channels.newOutputStream(out));
        out.force(true);
      }
    }
    folders.forEach(PrivateFiles::syncFolder);
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }

  private List<? extends ZipEntry> files() {
    return zip.stream()
        .filter(entry -> entry.getName().startsWith(Manifest.FILES) && !entry.isDirectory())
        .toList();
  }

  private static String pathOf(ZipEntry entry) {
    return JobPath.normalize(entry.getName().substring(Manifest.FILES.length()), "the data folder");
  }

  private InputStream read(String name) throws IOException {
    ZipEntry entry = zip.getEntry(name);
    if (entry == null) {
      throw new ZipException("it lacks " + name);
    }
    return zip.getInputStream(entry);
  }

  /** ZipFile itself checks no sum. */
  private void verify(ZipEntry entry) throws IOException {
    try (CheckedInputStream in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
      if (in.transferTo(OutputStream.nullOutputStream()) != entry.getSize()
          || in.getChecksum().getValue() != entry.getCrc()) {
        throw new ZipException(entry.getName() + " has a wrong checksum");
      }
    }
  }
}
