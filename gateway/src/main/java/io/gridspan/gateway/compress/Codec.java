package io.gridspan.gateway.compress;

import io.gridspan.gateway.wire.Frames;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Objects;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Compresses and expands chunks in direct buffers, for one thread. It loads zstd at its first use.
 * An encoding is its method's body and then a CRC-32C, as docs/compression.md defines them.
 */
public final class Codec implements AutoCloseable {
  static final int CHECKSUM_BYTES = Integer.BYTES;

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

  /** The ways to compress the readable bytes, which are {@link Survey#MIN_CHUNK_BYTES} or more. */
  List<Plan> plans(ByteBuf in, int element) {
    return workspace().survey.plans(readable(in), element);
  }

  /** Appends the encoding of the readable bytes of {@code in}, without consuming them. */
  void compress(Plan plan, int element, ByteBuf in, ByteBuf out) {
    Workspace space = workspace();
    ByteBuffer target = view(out, out.writerIndex(), out.writableBytes());
    if (plan instanceof Plan.Shuffled shuffled) {
      space.planes.encode(shuffled.layout(), readable(in), target);
    } else if (plan instanceof Plan.Whole whole && whole.quick()) {
      space.zstd.compressQuickly(readable(in), target);
    } else {
      space.zstd.compress(readable(in), target);
    }
    ByteBuffer body = target.slice(0, target.position());
    target.putInt(checksum(plan.method(), element, in.readableBytes(), body));
    out.writerIndex(out.writerIndex() + target.position());
  }

  /**
   * Appends the expansion of the readable bytes of {@code in}, which must have exactly this size.
   */
  public void expand(Method method, int element, ByteBuf in, ByteBuf out, int size) {
    Workspace space = workspace();
    if (size < 0 || size > Frames.MAX_FRAME_BYTES) {
      throw new ProtocolException(
          "a chunk of " + size + " bytes; the limit is " + Frames.MAX_FRAME_BYTES);
    }
    ByteBuffer body = checkedBody(method, element, size, readable(in));
    ByteBuffer target = view(out.ensureWritable(size), out.writerIndex(), size);
    switch (method) {
      case ZSTD -> space.zstd.expand(body, target);
      case PLANES -> space.planes.decode(body, target);
      case NONE -> throw new ProtocolException("a compressed chunk without an encoding");
    }
    out.writerIndex(out.writerIndex() + size);
  }

  @Override
  public void close() {
    if (workspace != null) {
      workspace.zstd.close();
      workspace = null;
    }
  }

  private static ByteBuffer checkedBody(Method method, int element, int size, ByteBuffer in) {
    int end = in.limit() - CHECKSUM_BYTES;
    if (end < 0 || in.getInt(end) != checksum(method, element, size, in.slice(0, end))) {
      throw new ProtocolException("a compressed chunk with a wrong checksum");
    }
    return in.limit(end);
  }

  /** Covers the fields that travel outside the body too. It consumes the body. */
  static int checksum(Method method, int element, int size, ByteBuffer body) {
    CRC32C crc = new CRC32C();
    crc.update(method.code());
    crc.update(element);
    for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
      crc.update(size >> shift);
    }
    crc.update(body);
    return (int) crc.getValue();
  }

  private static ByteBuffer readable(ByteBuf buffer) {
    return view(buffer, buffer.readerIndex(), buffer.readableBytes());
  }

  private static ByteBuffer view(ByteBuf buffer, int index, int length) {
    return buffer.nioBuffer(index, length).slice().order(ByteOrder.LITTLE_ENDIAN);
  }

  private Workspace workspace() {
    if (!isAvailable()) {
      throw new ProtocolException(
          "a compressed chunk, but zstd cannot be loaded here; run with --compress off");
    }
    return Objects.requireNonNull(workspace);
  }

  private static final class Workspace {
    final Zstd zstd = new Zstd();
    final Words words = new Words();
    final Survey survey = new Survey(words);
    final Planes planes = new Planes(words, zstd);
  }
}
