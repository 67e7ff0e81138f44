package io.gridspan.gateway.compress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.gridspan.gateway.wire.Frames;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** jqwik closes an instance after each property. */
class CodecTest implements AutoCloseable {
  private static final int ELEMENT = 6;

  /** Zeros, infinities, quiet and signalling NaNs, denormals, and the same as pairs of floats. */
  private static final long[] ODD_VALUES = {
    0,
    Long.MIN_VALUE,
    Long.MAX_VALUE,
    -1,
    1,
    0x7FF0000000000000L,
    0xFFF8000000000123L,
    0x7FF0000000000001L,
    0x800FFFFFFFFFFFFFL,
    0x7F80000180000000L,
    0x00000001FFC00000L
  };

  private final Codec codec = new Codec();

  @Override
  public void close() {
    codec.close();
  }

  /** Any plan at all, since a sample may mislead. */
  private static Plan anyPlan(Random random) {
    if (random.nextInt(4) == 0) {
      return new Plan.Whole(random.nextBoolean(), 1);
    }
    int width = 1 << random.nextInt(4);
    int stride = random.nextBoolean() ? 1 : 1 + random.nextInt(Layout.MAX_STRIDE);
    return planes(width, stride, random.nextInt(Layout.MAX_ORDER + 1), random.nextInt(1 << width));
  }

  private static Plan planes(int width, int stride, int order, int packed) {
    return new Plan.Shuffled(new Layout(width, stride, order, packed), 1, 0);
  }

  private static byte[] anyChunk(Random random) {
    int most = Frames.MAX_FRAME_BYTES >> random.nextInt(16);
    int size = random.nextInt(4) == 0 ? most : 1 + random.nextInt(most);
    byte[] bytes = Data.values()[random.nextInt(Data.values().length)].bytes(size, size);
    ByteBuffer words = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    for (int odd = random.nextInt(40); odd > 0 && size >= Long.BYTES; odd--) {
      int at = size - Long.BYTES * (1 + random.nextInt(size / Long.BYTES));
      words.putLong(at, ODD_VALUES[random.nextInt(ODD_VALUES.length)]);
    }
    return bytes;
  }

  /** Its readable bytes do not start at an aligned address. */
  private static ByteBuf direct(byte[] bytes, int room) {
    int capacity = 3 + bytes.length + room;
    return Unpooled.directBuffer(capacity, capacity).writeZero(3).skipBytes(3).writeBytes(bytes);
  }

  private byte[] compress(Plan plan, byte[] chunk) {
    ByteBuf in = direct(chunk, 0);
    ByteBuf out = direct(new byte[0], Codec.bound(chunk.length));
    codec.compress(plan, ELEMENT, in, out);
    byte[] packed = ByteBufUtil.getBytes(out);
    in.release();
    out.release();
    return packed;
  }

  private byte[] expand(Method method, int element, byte[] packed, int size) {
    ByteBuf in = direct(packed, 0);
    ByteBuf out = direct(new byte[0], Math.max(size, 0));
    try {
      codec.expand(method, element, in, out, size);
      return ByteBufUtil.getBytes(out);
    } finally {
      in.release();
      out.release();
    }
  }

  private static byte[] damage(byte[] good, Random random) {
    byte[] bad = good.clone();
    switch (random.nextInt(4)) {
      case 0 -> bad = Arrays.copyOf(good, random.nextInt(good.length));
      case 1 -> bad = Arrays.copyOf(good, good.length + 1 + random.nextInt(9));
      case 2 -> bad[random.nextInt(Math.min(bad.length, 8))] ^= (byte) (1 << random.nextInt(8));
      default -> bad[random.nextInt(bad.length)] ^= (byte) (1 + random.nextInt(255));
    }
    return bad;
  }

  private static byte[] bodyOf(byte[] packed) {
    return Arrays.copyOf(packed, packed.length - Codec.CHECKSUM_BYTES);
  }

  private static byte[] withChecksum(Method method, byte[] body, int size) {
    return ByteBuffer.allocate(body.length + Codec.CHECKSUM_BYTES)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(body)
        .putInt(Codec.checksum(method, ELEMENT, size, ByteBuffer.wrap(body)))
        .array();
  }

  @Property(seed = "5", tries = 600)
  void expandsToTheSameBits(@ForAll Random random) {
    byte[] chunk = anyChunk(random);
    Plan plan = anyPlan(random);
    byte[] packed = compress(plan, chunk);
    // Nothing that the workspace still holds may help.
    compress(anyPlan(random), Data.NOISE.bytes(chunk.length, 0));
    assertThat(expand(plan.method(), ELEMENT, packed, chunk.length)).isEqualTo(chunk);
  }

  @Property(seed = "6", tries = 400)
  void refusesAnyDamage(@ForAll Random random) {
    byte[] chunk = anyChunk(random);
    Plan plan = anyPlan(random);
    Method method = plan.method();
    Method other = method == Method.ZSTD ? Method.PLANES : Method.ZSTD;
    byte[] packed = compress(plan, chunk);
    int size = chunk.length;
    assertThat(
            Arrays.asList(
                catchThrowable(() -> expand(method, ELEMENT, damage(packed, random), size)),
                catchThrowable(() -> expand(method, ELEMENT, packed, size + 1)),
                catchThrowable(() -> expand(method, ELEMENT, packed, size - 1)),
                catchThrowable(() -> expand(method, ELEMENT + 1, packed, size)),
                catchThrowable(() -> expand(other, ELEMENT, packed, size))))
        .allMatch(ProtocolException.class::isInstance);
  }

  @Property(seed = "7", tries = 1000)
  void aBadBodyWithARightChecksumIsRefusedOrFillsItsSize(@ForAll Random random) {
    byte[] chunk = anyChunk(random);
    Plan plan = anyPlan(random);
    int size = random.nextInt(4) == 0 ? random.nextInt(chunk.length) : chunk.length;
    byte[] bad = withChecksum(plan.method(), damage(bodyOf(compress(plan, chunk)), random), size);
    try {
      assertThat(expand(plan.method(), ELEMENT, bad, size)).hasSize(size);
    } catch (ProtocolException e) {
      assertThat(e).hasMessageContaining("a chunk").hasMessageNotContaining("checksum");
    }
  }

  @Example
  void namesWhatIsWrong() {
    byte[] body = bodyOf(compress(planes(8, 1, 0, 0), new byte[64]));
    assertRefused(Arrays.copyOf(body, 67), 64, "a part of 8 bytes where 7 are left");
    assertRefused(Arrays.copyOf(body, 70), 64, "2 bytes after its last plane");
    assertRefused(body, Frames.MAX_FRAME_BYTES + 1, "the limit is 262224");
    assertRefused(body, -1, "the limit is 262224");
    for (byte[] layout :
        new byte[][] {
          {3, 1, 0, 0}, {16, 1, 0, 0}, {8, 0, 0, 0}, {8, 33, 0, 0}, {8, 1, 7, 0}, {4, 1, 0, 16}
        }) {
      assertRefused(layout, 64, "the impossible Layout[width=" + layout[0]);
    }
  }

  private void assertRefused(byte[] body, int size, String cause) {
    byte[] packed = withChecksum(Method.PLANES, body, size);
    assertThatThrownBy(() -> expand(Method.PLANES, ELEMENT, packed, size))
        .isInstanceOf(ProtocolException.class)
        .hasMessageContaining(cause);
  }

  /** Follows docs/compression.md byte by byte, so that the format cannot drift. */
  @Property(seed = "8", tries = 100)
  void writesTheDocumentedFormat(@ForAll Random random) {
    byte[] chunk = anyChunk(random);
    int width = 1 << random.nextInt(4);
    int stride = 1 + random.nextInt(Layout.MAX_STRIDE);
    int order = random.nextInt(Layout.MAX_ORDER + 1);
    int head = chunk.length % 64;
    int count = (chunk.length - head) / 8;
    long[] words = new long[count];
    for (int i = 0; i < 8 * count; i++) {
      int element = i / width;
      words[element % count] |=
          (chunk[head + i] & 0xFFL) << (8 * (element / count * width + i % width));
    }
    for (int round = 0; round < order; round++) {
      for (int i = count - 1; i >= stride; i--) {
        words[i] -= words[i - stride];
      }
    }
    ByteBuffer expected = ByteBuffer.allocate(Layout.BYTES + chunk.length);
    expected.put(new byte[] {(byte) width, (byte) stride, (byte) order, 0}).put(chunk, 0, head);
    long bias = order > 0 ? 0x8080808080808080L : 0;
    for (int plane = 0; plane < width; plane++) {
      for (int place = plane; place < 8; place += width) {
        for (int column = 0; column < stride; column++) {
          for (int i = column; i < count; i += stride) {
            expected.put((byte) ((words[i] + bias) >>> (8 * place)));
          }
        }
      }
    }
    assertThat(bodyOf(compress(planes(width, stride, order, 0), chunk)))
        .isEqualTo(expected.array());
  }
}
