package io.gridspan.core.trace.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.archive.Compression;
import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Progress;
import io.gridspan.core.trace.TraceFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** A file that may be compressed, and in any encoding that a byte order mark announces. */
final class TextFile implements TraceFile {
  private static final int HEAD_BYTES = 64 << 10;

  private final Path path;
  private final String name;
  private final long outerBytes;
  private Progress progress = Progress.IGNORED;

  TextFile(Path path, String name) {
    this(path, name, Long.MAX_VALUE);
  }

  /** For a file out of an archive of that size, so that two layers may expand no more than one. */
  TextFile(Path path, String name, long outerBytes) {
    this.path = path;
    this.name = name;
    this.outerBytes = outerBytes;
  }

  @Override
  public String name() {
    return name;
  }

  void reportTo(Progress listener) {
    progress = listener;
  }

  byte[] head() throws IOException {
    try (InputStream in = open()) {
      return in.readNBytes(HEAD_BYTES);
    }
  }

  @Override
  public InputStream open() throws IOException {
    FileChannel file = FileChannel.open(path);
    try {
      BOMInputStream in =
          BOMInputStream.builder()
              .setInputStream(new Plain(file))
              .setByteOrderMarks(
                  ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
              .get();
      if (!in.hasBOM() || in.hasBOM(ByteOrderMark.UTF_8)) {
        return in;
      }
      return ReaderInputStream.builder()
          .setReader(new InputStreamReader(in, in.getBOMCharsetName()))
          .setCharset(UTF_8)
          .get();
    } catch (IOException | RuntimeException e) {
      file.close();
      throw e;
    }
  }

  /** The uncompressed bytes. */
  private final class Plain extends InputStream {
    private final FileChannel file;
    private final long size;
    private final InputStream source;
    private long count;

    Plain(FileChannel file) throws IOException {
      this.file = file;
      size = Math.max(1, file.size());
      try {
        source = Compression.undo(Channels.newInputStream(file));
      } catch (IOException e) {
        throw damaged(e);
      }
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int more;
      try {
        more = source.read(bytes, offset, length);
      } catch (IOException e) {
        throw damaged(e);
      }
      count += Math.max(more, 0);
      long position = file.position();
      if (count > position) {
        Expansion.check(name, Math.min(position, outerBytes), count);
      }
      progress.reached(Math.min(1, (double) position / size));
      return more;
    }

    @Override
    public void close() throws IOException {
      source.close();
    }

    /** A channel that an interrupt has closed throws here instead, and blames no trace. */
    private BadTrace damaged(IOException cause) throws IOException {
      return BadTrace.atByte(
          name,
          file.position(),
          "the compressed data before this byte is damaged or cut short ("
              + Objects.requireNonNullElse(cause.getMessage(), "it ends too early")
              + ")");
    }
  }
}
