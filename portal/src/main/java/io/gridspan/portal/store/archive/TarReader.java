package io.gridspan.portal.store.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.gridspan.core.Texts;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;

/** Reads tar, plain or in gzip, bzip2 or xz. It goes by the content, since browsers unzip .tgz. */
final class TarReader {
  private static final int MAX_DECODER_KIB = 128 << 10;
  private static final int MAX_HEADER_BYTES = 1 << 20;
  private static final int MAX_PADDING_BYTES = 16 << 20;

  private TarReader() {}

  static void read(Path file, Members members) throws IOException {
    Budget budget = new Budget();
    try (InputStream packed = new BufferedInputStream(Files.newInputStream(file));
        InputStream plain = metered(decompress(packed), budget);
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

  private static InputStream decompress(InputStream in) throws IOException {
    in.mark(16);
    byte[] start = in.readNBytes(16);
    in.reset();
    String format;
    if (GzipCompressorInputStream.matches(start, start.length)) {
      format = CompressorStreamFactory.GZIP;
    } else if (BZip2CompressorInputStream.matches(start, start.length)) {
      format = CompressorStreamFactory.BZIP2;
    } else if (XZCompressorInputStream.matches(start, start.length)) {
      format = CompressorStreamFactory.XZ;
    } else {
      return in;
    }
    return new CompressorStreamFactory(true, MAX_DECODER_KIB)
        .createCompressorInputStream(format, in);
  }

  private static InputStream metered(InputStream source, Budget budget) {
    return new InputStream() {
      @Override
      public int read() throws IOException {
        budget.spend(1);
        return source.read();
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        return budget.spend(source.read(bytes, offset, length));
      }

      @Override
      public void close() throws IOException {
        source.close();
      }
    };
  }
}
