package io.gridspan.gateway.compress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gridspan.gateway.testing.CountingAllocator;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AdaptiveCompressorTest {
  private static final int DOUBLES = 6;
  private static final int CHUNK_BYTES = 32 * 1024;

  private final CountingAllocator allocator = new CountingAllocator();
  private final LinkCost link = new LinkCost();
  private final Codec codec = new Codec();
  private double codecNsPerByte;
  private long clockNs;
  private int clockReadings;
  private final AdaptiveCompressor compressor =
      new AdaptiveCompressor(codec, link, allocator.get(), this::readClock);

  /** Makes every compression seem to take the set time. */
  private long readClock() {
    clockReadings++;
    clockNs += (long) (codecNsPerByte * CHUNK_BYTES);
    return clockNs;
  }

  private static byte[] smoothField() {
    ByteBuffer field = ByteBuffer.allocate(CHUNK_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    for (int i = 0; field.hasRemaining(); i++) {
      field.putDouble(2 + Math.sin(i / 5000.0));
    }
    return field.array();
  }

  private static byte[] noise() {
    byte[] bytes = new byte[CHUNK_BYTES];
    new Random(1).nextBytes(bytes);
    return bytes;
  }

  private void linkTakes(double nsPerByte) {
    for (int report = 0; report < 3; report++) {
      link.onArrival(1_000_000, (long) (nsPerByte * 1_000_000));
    }
  }

  /** Returns the method of the last of many chunks. */
  private Method settleOn(byte[] data) {
    Method method = Method.NONE;
    ByteBuf chunk = allocator.get().directBuffer().writeBytes(data);
    for (int i = 0; i < 600; i++) {
      AdaptiveCompressor.Compressed compressed = compressor.compress(chunk, 0, DOUBLES);
      method = compressed == null ? Method.NONE : compressed.method();
      if (compressed != null) {
        compressed.bytes().release();
      }
    }
    chunk.release();
    return method;
  }

  @AfterEach
  void nothingLeaks() {
    codec.close();
    assertThat(allocator.heldBytes()).isZero();
  }

  @Test
  void followsTheSpeedOfTheLink() {
    codecNsPerByte = 2;
    assertThat(settleOn(smoothField())).isEqualTo(Method.NONE);
    linkTakes(40);
    assertThat(settleOn(smoothField())).isEqualTo(Method.SHUFFLE_ZSTD);
    linkTakes(0.5);
    assertThat(settleOn(smoothField())).isEqualTo(Method.NONE);
  }

  @Test
  void compressesZerosEvenOnAFastLinkAndAfterNoise() {
    codecNsPerByte = 0.1;
    assertThat(settleOn(noise())).isEqualTo(Method.NONE);
    assertThat(settleOn(new byte[CHUNK_BYTES])).isEqualTo(Method.ZSTD);
  }

  @Test
  void leavesNoiseAloneOnASlowLink() {
    codecNsPerByte = 0.3;
    linkTakes(400);
    assertThat(settleOn(noise())).isEqualTo(Method.NONE);
  }

  @Test
  void oneLateReportDoesNotMakeALinkSlow() {
    codecNsPerByte = 2;
    link.onArrival(1000, 1_000_000);
    assertThat(settleOn(smoothField())).isEqualTo(Method.NONE);
  }

  @Test
  void seldomSamplesWhatDoesNotPay() {
    codecNsPerByte = 2;
    settleOn(smoothField());
    assertThat(clockReadings).isLessThan(60);
  }

  @Property(seed = "5")
  void expandsToTheSameBits(
      @ForAll byte[] data, @ForAll @IntRange(max = 9) int element, @ForAll boolean shuffle) {
    Method method = shuffle ? Method.SHUFFLE_ZSTD : Method.ZSTD;
    ByteBuf in =
        Unpooled.directBuffer(data.length + 4)
            .writeZero(3)
            .writeBytes(data)
            .writeByte(1)
            .skipBytes(3);
    ByteBuf packed = Unpooled.directBuffer(Codec.bound(in.readableBytes()));
    ByteBuf out = Unpooled.directBuffer(in.readableBytes() + 1);
    codec.compress(method, element, in, packed);
    assertThatThrownBy(() -> codec.expand(method, element, packed, out, in.readableBytes() + 1))
        .isInstanceOf(ProtocolException.class);
    codec.expand(method, element, packed, out, in.readableBytes());
    assertThat(ByteBufUtil.getBytes(out)).isEqualTo(ByteBufUtil.getBytes(in));
    List.of(in, packed, out).forEach(ByteBuf::release);
  }
}
