package io.gridspan.portal.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.PrivateFiles;
import io.gridspan.core.Sha256;
import io.gridspan.core.Version;
import io.gridspan.portal.common.StoredJson;
import io.gridspan.portal.database.Server;
import io.gridspan.portal.operation.FirstAccess;
import io.gridspan.portal.settings.Setting;
import io.gridspan.portal.settings.Settings;
import io.gridspan.portal.store.BlobStore;
import io.gridspan.portal.traces.Indexes;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Writes one snapshot of the database, and the files that it names. Stored files never change, and
 * the portal removes none meanwhile, so the two agree without the portal pausing.
 */
public final class Backup {
  private final Settings settings;
  private final Tables tables;
  private final ZipOutputStream zip;
  private final List<String> gaps = new ArrayList<>();
  private long files;
  private long nameSum;

  private Backup(Settings settings, Tables tables, ZipOutputStream zip) {
    this.settings = settings;
    this.tables = tables;
    this.zip = zip;
  }

  /** The target appears only when it is whole and on the disk, and for its owner alone. */
  public static Manifest write(Settings settings, Path target) throws IOException {
    if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
      throw new IOException(target + " exists; name a new file");
    }
    Restore.refuseIfUnfinished(settings.data());
    Path folder = target.resolveSibling("").toRealPath();
    Path draft = Files.createTempFile(folder, ".gridspan-backup", ".partial");
    // Also at a failure or a signal.
    draft.toFile().deleteOnExit();
    Manifest manifest;
    try (Server server = Server.visit(settings);
        Connection connection = server.database().open();
        FileOutputStream file = new FileOutputStream(draft.toFile());
        ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(file, 1 << 16))) {
      Tables tables = new Tables(connection);
      // Before the snapshot, so that whatever that names is still there.
      tables.execute("select pg_advisory_lock(" + BlobStore.KEEP_ALL + ")");
      connection.setAutoCommit(false);
      tables.execute("set transaction isolation level repeatable read, read only");
      tables.execute("set statement_timeout = 0; set idle_in_transaction_session_timeout = 0");
      manifest = new Backup(settings, tables, zip).addAll();
      zip.finish();
      zip.flush();
      file.getFD().sync();
    } catch (SQLException e) {
      throw new IOException("no backup was made, since the database failed: " + e.getMessage(), e);
    }
    Files.move(draft, target);
    PrivateFiles.syncFolder(folder);
    return manifest;
  }

  private Manifest addAll() throws IOException, SQLException {
    String taken = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    String mark = Files.readString(settings.data().resolve(BlobStore.MARK)).strip();
    if (!tables.column("select id from installation").equals(List.of(mark))) {
      throw new IOException(settings.data() + " belongs to another database; check database.url");
    }
    zip.setLevel(Deflater.BEST_SPEED);
    Map<String, Long> rows = new TreeMap<>();
    for (String table : tables.names()) {
      zip.putNextEntry(new ZipEntry(Manifest.TABLES + table));
      rows.put(table, tables.copyOut(table, zip));
    }
    // Much of what follows is packed already, and deflating it would take longer than the disk.
    zip.closeEntry();
    zip.setLevel(Deflater.NO_COMPRESSION);
    for (String name : ownFiles()) {
      addIfThere(name, Sha256.start());
    }
    for (String sha256 : tables.column("select distinct sha256 from blob_uses")) {
      addStored(sha256);
    }
    // The folder may be an older version's.
    if (rows.containsKey("traces")) {
      for (String digest : tables.column("select distinct digest from traces where digest <> ''")) {
        addIndex(Indexes.FOLDER + "/" + digest);
      }
    }
    Manifest manifest =
        new Manifest(
            Manifest.FORMAT,
            Version.current(),
            taken,
            tables.schemaVersion(),
            rows,
            tables.sequences(),
            files,
            nameSum,
            gaps);
    zip.putNextEntry(new ZipEntry(Manifest.ENTRY));
    zip.write(StoredJson.write(manifest).getBytes(UTF_8));
    return manifest;
  }

  private Set<String> ownFiles() {
    Set<String> names =
        new LinkedHashSet<>(List.of(Settings.FILE, FirstAccess.KEPT_FILE, BlobStore.MARK));
    for (Setting setting : List.of(Setting.HTTPS_CERTIFICATE, Setting.HTTPS_KEY)) {
      Path file = settings.path(setting).normalize();
      if (settings.has(setting) && file.startsWith(settings.data())) {
        names.add(settings.data().relativize(file).toString());
      }
    }
    return names;
  }

  /** One bad file must not keep all the others from ever being saved. */
  private void addStored(String sha256) throws IOException {
    String name = BlobStore.name(sha256);
    MessageDigest digest = Sha256.start();
    if (!addIfThere(name, digest)) {
      gaps.add(name + ", which was missing");
    } else if (!Sha256.finish(digest).equals(sha256)) {
      gaps.add("a sound copy of " + name + ", which was damaged");
    }
  }

  /** With these, traces can be viewed at once. The portal makes one again if it is not whole. */
  private void addIndex(String folder) throws IOException {
    try (DirectoryStream<Path> parts = Files.newDirectoryStream(settings.data().resolve(folder))) {
      for (Path part : parts) {
        addIfThere(folder + "/" + part.getFileName(), Sha256.start());
      }
    } catch (NoSuchFileException deletedMeanwhile) {
      // See above.
    }
  }

  private boolean addIfThere(String name, MessageDigest digest) throws IOException {
    try (InputStream in =
        new DigestInputStream(Files.newInputStream(settings.data().resolve(name)), digest)) {
      zip.putNextEntry(new ZipEntry(Manifest.FILES + name));
      in.transferTo(zip);
      files++;
      nameSum += Manifest.sumOf(Manifest.FILES + name);
      return true;
    } catch (NoSuchFileException e) {
      return false;
    }
  }
}
