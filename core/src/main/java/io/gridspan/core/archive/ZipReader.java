package io.gridspan.core.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.gridspan.core.Texts;
import io.gridspan.core.job.JobPath;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;

/** Reads zip, as Unix, Windows and macOS write it. */
final class ZipReader {
  private static final Charset DOS = Charset.forName("IBM437");
  private static final int MAX_DIRECTORY_BYTES = 16 << 20;

  private ZipReader() {}

  static boolean matches(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return matches(in.readNBytes(4));
    }
  }

  static boolean matches(byte[] head) {
    return new String(head, 0, Math.min(head.length, 4), ISO_8859_1).matches("PK(\3\4|\5\6)");
  }

  static void read(Path file, Members members) throws IOException {
    Budget budget = new Budget();
    try (FileChannel channel = FileChannel.open(file);
        ZipFile zip =
            budget.within(
                MAX_DIRECTORY_BYTES,
                ZipFile.builder().setSeekableByteChannel(new Metered(channel, budget))::get)) {
      List<ZipArchiveEntry> entries = Collections.list(zip.getEntries());
      members.expands(
          channel.size(), (long) entries.stream().mapToDouble(ZipArchiveEntry::getSize).sum());
      for (ZipArchiveEntry entry : entries) {
        String name = name(entry);
        if (name.endsWith("/")) {
          members.folder(name);
          continue;
        }
        Texts.require(
            zip.canReadEntryData(entry), "'" + name + "' is encrypted, or packed in a rare way");
        try (CheckedInputStream in =
            new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
          if (entry.isUnixSymlink()) {
            members.link(name, Names.decode(in.readNBytes(JobPath.MAX_BYTES + 1), DOS), false);
          } else {
            members.file(name, entry.getSize(), (entry.getUnixMode() & 0100) != 0, in);
          }
          Texts.require(in.getChecksum().getValue() == entry.getCrc(), "'" + name + "' is damaged");
        }
      }
    }
  }

  private static String name(ZipArchiveEntry entry) {
    String name =
        entry.getNameSource() == ZipArchiveEntry.NameSource.NAME
            ? Names.decode(entry.getRawName(), DOS)
            : entry.getName();
    return name.replace('\\', '/');
  }

  private record Metered(FileChannel file, Budget budget) implements SeekableByteChannel {
    @Override
    public int read(ByteBuffer target) throws IOException {
      return budget.spend(file.read(target));
    }

    @Override
    public int write(ByteBuffer source) throws IOException {
      return file.write(source);
    }

    @Override
    public long position() throws IOException {
      return file.position();
    }

    @Override
    public SeekableByteChannel position(long position) throws IOException {
      file.position(position);
      return this;
    }

    @Override
    public long size() throws IOException {
      return file.size();
    }

    @Override
    public SeekableByteChannel truncate(long size) throws IOException {
      file.truncate(size);
      return this;
    }

    @Override
    public boolean isOpen() {
      return file.isOpen();
    }

    @Override
    public void close() throws IOException {
      file.close();
    }
  }
}
