package io.gridspan.core.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.gridspan.core.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** Reads tar, plain or compressed. */
final class TarReader {
  private static final int MAX_HEADER_BYTES = 1 << 20;
  private static final int MAX_PADDING_BYTES = 16 << 20;

  private TarReader() {}

  static void read(Path file, Members members) throws IOException {
    Budget budget = new Budget();
    try (FileChannel packed = FileChannel.open(file);
        InputStream plain = metered(packed, budget, members);
        // Latin-1 keeps a name's bytes as they are.
        TarArchiveInputStream tar = new TarArchiveInputStream(plain, ISO_8859_1.name())) {
      for (TarArchiveEntry entry;
          (entry = budget.within(MAX_HEADER_BYTES, tar::getNextEntry)) != null; ) {
        Texts.require(entry.isCheckSumOK(), "it is damaged, or is not an archive");
        String name = decode(entry.getName());
        if (entry.isSymbolicLink() || entry.isLink()) {
          members.link(name, decode(entry.getLinkName()), entry.isLink());
        } else if (entry.isDirectory()) {
          members.folder(name);
        } else {
          Texts.require(
              !entry.isFIFO() && !entry.isBlockDevice() && !entry.isCharacterDevice(),
              "'" + name + "' is a device or a pipe");
          members.file(name, entry.getRealSize(), (entry.getMode() & 0100) != 0, tar);
        }
      }
      // The checksum of a compressed stream is at its end.
      budget.within(MAX_PADDING_BYTES, () -> plain.transferTo(OutputStream.nullOutputStream()));
    }
  }

  /** A name from a pax header has been decoded already, and then is no valid UTF-8 once more. */
  private static String decode(String name) {
    return ISO_8859_1.newEncoder().canEncode(name)
        ? Names.decode(name.getBytes(ISO_8859_1), ISO_8859_1)
        : name;
  }

  private static InputStream metered(FileChannel packed, Budget budget, Members members)
      throws IOException {

    InputStream source = Compression.undo(Channels.newInputStream(packed));
    return new InputStream() {
      private long plain;

      @Override
      public int read() throws IOException {
        budget.spend(1);
        return source.read();
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        int count = budget.spend(source.read(bytes, offset, length));
        plain += Math.max(count, 0);
        members.expands(packed.position(), plain);
        return count;
      }

      @Override
      public void close() throws IOException {
        source.close();
      }
    };
  }
}
