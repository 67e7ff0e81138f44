package io.gridspan.core.archive;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdUtils;

/** Undoes gzip, zstd, bzip2 and xz. It goes by the content, since browsers unzip what they save. */
public final class Compression {
  private static final int MAX_DECODER_KIB = 128 << 10;

  private Compression() {}

  /** Anything that is not compressed comes back as it is. */
  public static InputStream undo(InputStream source) throws IOException {
    InputStream in = new BufferedInputStream(source, 64 << 10);
    in.mark(16);
    byte[] start = in.readNBytes(16);
    in.reset();
    String format;
    if (GzipCompressorInputStream.matches(start, start.length)) {
      format = CompressorStreamFactory.GZIP;
    } else if (ZstdUtils.matches(start, start.length)) {
      format = CompressorStreamFactory.ZSTANDARD;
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
}
