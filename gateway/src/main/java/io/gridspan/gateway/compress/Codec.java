package io.gridspan.gateway.compress;

import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import io.gridspan.gateway.wire.Frames;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Compresses and expands chunks for one thread. It loads zstd at its first use. */
public final class Codec implements AutoCloseable {
  private static final int LEVEL = 1;

  private @Nullable Workspace workspace;
  private boolean unavailable;

  /** Whether zstd can be loaded on this machine. */
  public boolean isAvailable() {
    if (workspace == null && !unavailable) {
      try {
        workspace = new Workspace();
      } catch (LinkageError e) {
        unavailable = true;
      }
    }
    return !unavailable;
  }

  /** The room that {@link #compress} needs. */
  static int bound(int size) {
    return size + size / 128 + 128;
  }

  /** Appends the encoding of the readable bytes of {@code in}, without consuming them. */
  void compress(Method method, int element, ByteBuf in, ByteBuf out) {
    Workspace space = workspace();
    int size = in.readableBytes();
    ByteBuffer source = in.nioBuffer();
    if (method == Method.SHUFFLE_ZSTD) {
      source.get(space.elements, 0, size);
      Shuffle.apply(space.elements, space.planes, size, Shuffle.width(element));
      source = space.staging.clear().put(space.planes, 0, size).flip();
    }
    ByteBuffer target = out.nioBuffer(out.writerIndex(), out.writableBytes());
    int written =
        space.compressor.compressDirectByteBuffer(
            target, target.position(), target.remaining(), source, source.position(), size);
    out.writerIndex(out.writerIndex() + written);
  }

  /**
   * Appends the expansion of the readable bytes of {@code in}, which must have exactly this size.
   */
  public void expand(Method method, int element, ByteBuf in, ByteBuf out, int size) {
    Workspace space = workspace();
    ByteBuffer source = in.nioBuffer();
    ByteBuffer target = out.nioBuffer(out.writerIndex(), size);
    int written;
    try {
      written =
          space.expander.decompressDirectByteBuffer(
              target, target.position(), size, source, source.position(), source.remaining());
    } catch (ZstdException e) {
      throw new ProtocolException("a chunk that does not expand: " + e.getMessage());
    }
    if (written != size) {
      throw new ProtocolException("a chunk that expands to " + written + " bytes, not " + size);
    }
    if (method == Method.SHUFFLE_ZSTD) {
      out.getBytes(out.writerIndex(), space.planes, 0, size);
      Shuffle.undo(space.planes, space.elements, size, Shuffle.width(element));
      out.setBytes(out.writerIndex(), space.elements, 0, size);
    }
    out.writerIndex(out.writerIndex() + size);
  }

  @Override
  public void close() {
    if (workspace != null) {
      workspace.compressor.close();
      workspace.expander.close();
      workspace = null;
    }
  }

  private Workspace workspace() {
    if (!isAvailable()) {
      throw new ProtocolException(
          "a compressed chunk, but zstd cannot be loaded here; run with --compress off");
    }
    return Objects.requireNonNull(workspace);
  }

  private static final class Workspace {
    final ZstdCompressCtx compressor = new ZstdCompressCtx().setLevel(LEVEL);
    final ZstdDecompressCtx expander = new ZstdDecompressCtx();
    final byte[] elements = new byte[Frames.MAX_FRAME_BYTES];
    final byte[] planes = new byte[Frames.MAX_FRAME_BYTES];
    final ByteBuffer staging = ByteBuffer.allocateDirect(Frames.MAX_FRAME_BYTES);
  }
}
