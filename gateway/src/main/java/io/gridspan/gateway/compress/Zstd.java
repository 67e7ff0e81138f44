package io.gridspan.gateway.compress;

import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import io.gridspan.gateway.wire.ProtocolException;
import java.nio.ByteBuffer;

/** zstd between direct buffers. Each call consumes all of its input, and advances its output. */
final class Zstd implements AutoCloseable {
  private final ZstdCompressCtx general = newCompressor();

  /** Finds repeated numbers, and leaves the rest as it is. */
  private final ZstdCompressCtx quick = newCompressor().setLevel(-3).setMinMatch(7).setHashLog(13);

  /**
   * Short matches in a plane are chance, and cost more time and bits than Huffman codes. This is
   * the least search that zstd allows while it still codes literals; it finds runs.
   */
  private final ZstdCompressCtx planes = newCompressor().setMinMatch(7).setHashLog(6);

  private final ZstdDecompressCtx expander = new ZstdDecompressCtx().setMagicless(true);

  private static ZstdCompressCtx newCompressor() {
    return new ZstdCompressCtx().setLevel(1).setMagicless(true).setContentSize(false);
  }

  void compress(ByteBuffer in, ByteBuffer out) {
    general.compress(out, in);
  }

  void compressQuickly(ByteBuffer in, ByteBuffer out) {
    quick.compress(out, in);
  }

  void compressPlane(ByteBuffer in, ByteBuffer out) {
    planes.compress(out, in);
  }

  /** The expansion must fill the output exactly. */
  void expand(ByteBuffer in, ByteBuffer out) {
    int expected = out.remaining();
    int found;
    try {
      found = expander.decompress(out, in);
    } catch (ZstdException e) {
      throw new ProtocolException("a chunk that does not expand: " + e.getMessage());
    }
    if (found != expected) {
      throw new ProtocolException("a chunk that expands to " + found + " bytes, not " + expected);
    }
  }

  @Override
  public void close() {
    general.close();
    quick.close();
    planes.close();
    expander.close();
  }
}
