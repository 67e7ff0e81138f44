package io.gridspan.gateway.compress;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.gateway.testing.CountingAllocator;
import io.gridspan.gateway.wire.Frames;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdaptiveCompressorTest {
  private static final int DOUBLES = 6;
  private static final int HEADER_BYTES = 16;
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
    Links.taking(link, nsPerByte);
  }

  private record Sent(Method method, double ratio) {}

  /** Sends one chunk behind a header, and checks that it comes back. */
  private Sent send(byte[] data, int element) {
    ByteBuf chunk = allocator.get().directBuffer().writeZero(HEADER_BYTES).writeBytes(data);
    AdaptiveCompressor.Compressed compressed = compressor.compress(chunk, HEADER_BYTES, element);
    assertThat(chunk.readableBytes()).isEqualTo(HEADER_BYTES + data.length);
    chunk.release();
    if (compressed == null) {
      return new Sent(Method.NONE, 1);
    }
    ByteBuf body = compressed.bytes().skipBytes(HEADER_BYTES);
    ByteBuf expanded = allocator.get().directBuffer(data.length);
    codec.expand(compressed.method(), element, body, expanded, data.length);
    assertThat(expanded.nioBuffer()).isEqualTo(ByteBuffer.wrap(data));
    Sent sent = new Sent(compressed.method(), (double) data.length / body.readableBytes());
    body.release();
    expanded.release();
    return sent;
  }

  private List<Method> sendMany(byte[] data, int count) {
    return Stream.generate(() -> send(data, DOUBLES).method()).limit(count).toList();
  }

  /** Returns the method of the last of many chunks. */
  private Method settleOn(byte[] data) {
    return sendMany(data, 200).get(199);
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
    assertThat(settleOn(smoothField())).isEqualTo(Method.PLANES);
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
  void seldomTriesWhatDoesNotPay() {
    codecNsPerByte = 2;
    settleOn(smoothField());
    assertThat(clockReadings).isLessThan(60);
  }

  @Test
  void followsTheDataFromOneChunkToTheNext() {
    codecNsPerByte = 2;
    linkTakes(8);
    for (int round = 0; round < 3; round++) {
      assertThat(sendMany(noise(), 50)).containsOnly(Method.NONE);
      assertThat(send(smoothField(), DOUBLES).method()).isEqualTo(Method.PLANES);
      assertThat(send(new byte[CHUNK_BYTES], DOUBLES).method()).isEqualTo(Method.ZSTD);
    }
  }

  @Test
  void aColdStartDoesNotSwitchItOff() {
    linkTakes(8);
    codecNsPerByte = 100;
    assertThat(sendMany(smoothField(), 40)).containsOnly(Method.PLANES);
    codecNsPerByte = 2;
    assertThat(sendMany(smoothField(), 100)).containsOnly(Method.PLANES);
  }

  @Test
  void stopsOnASlowProcessorAndResumesWhenThatRecovers() {
    linkTakes(8);
    codecNsPerByte = 100;
    settleOn(smoothField());
    assertThat(sendMany(smoothField(), 200)).filteredOn(Method.PLANES::equals).hasSizeBetween(1, 4);
    codecNsPerByte = 2;
    assertThat(sendMany(smoothField(), 100).subList(65, 100)).containsOnly(Method.PLANES);
  }

  @Test
  void searchesHarderOnASlowerLink() {
    codecNsPerByte = 1;
    byte[] sparse = Data.SPARSE.bytes(256 * 1024, 1);
    linkTakes(6);
    Sent quick = send(sparse, Data.SPARSE.element);
    linkTakes(400);
    Sent thorough = send(sparse, Data.SPARSE.element);
    assertThat(List.of(quick.method(), thorough.method())).containsOnly(Method.ZSTD);
    assertThat(thorough.ratio()).isGreaterThan(1.2 * quick.ratio());
  }

  @Test
  void aLoneSmallChunkIsCompressedOnlyOnASlowLink() {
    linkTakes(8);
    clockNs += 1_000_000_000;
    assertThat(sendMany(smoothField(), 2)).containsExactly(Method.NONE, Method.PLANES);
    linkTakes(400);
    clockNs += 1_000_000_000;
    assertThat(sendMany(smoothField(), 1)).containsExactly(Method.PLANES);
  }

  @Test
  void takesHigherDifferencesOfAVerySmoothField() {
    linkTakes(400);
    ByteBuffer wave = ByteBuffer.allocate(CHUNK_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    for (int i = 0; wave.hasRemaining(); i++) {
      wave.putDouble(3 + Math.cos(i / 300.0) / 2);
    }
    // Third differences leave 26 bits of each 64.
    assertThat(send(wave.array(), DOUBLES).ratio()).isGreaterThan(4);
  }

  @Test
  void findsRepeatsOfNoise() {
    linkTakes(8);
    byte[] twice = noise();
    System.arraycopy(twice, 0, twice, CHUNK_BYTES / 2, CHUNK_BYTES / 2);
    assertThat(send(twice, DOUBLES).ratio()).isGreaterThan(1.9);
  }

  @ParameterizedTest
  @CsvSource({
    "FIELD, 2.3",
    "SIGNED_FIELD, 1.4",
    "VECTORS, 1.8",
    "WIDENED, 2.5",
    "SPARSE, 8",
    "UNIFORM, 1.15",
    "FLOAT_FIELD, 3.6",
    "NORMAL_FLOATS, 1.15",
    "INDICES, 6",
    "LONG_INDICES, 5",
    "COUNTS, 7.5",
    "KEYS, 1.55",
    "SIGNAL, 3.3",
    "STRUCTURES, 4",
    "TEXT, 5",
    "ZEROS, 1000"
  })
  void shrinksEachKindOfDataWhateverPrecedesIt(Data data, double leastRatio) {
    linkTakes(400);
    byte[] payload = data.bytes(256 * 1024, 2);
    for (int fieldsBytes : new int[] {32, 56, 53}) {
      byte[] frame = Data.NOISE.bytes(fieldsBytes + payload.length, 3);
      System.arraycopy(payload, 0, frame, fieldsBytes, payload.length);
      assertThat(send(frame, data.element).ratio()).isGreaterThan(leastRatio);
    }
  }

  @Test
  void everySizeAndTagComesBack() {
    linkTakes(400);
    Random random = new Random(8);
    Set<Method> used = EnumSet.noneOf(Method.class);
    for (int i = 0; i < 400; i++) {
      Data data = Data.values()[i % Data.values().length];
      int size = Frames.MAX_FRAME_BYTES >> random.nextInt(11);
      size -= random.nextBoolean() ? 0 : random.nextInt(size / 2);
      int element = random.nextBoolean() ? data.element : random.nextInt(256);
      used.add(send(data.bytes(size, i), element).method());
    }
    assertThat(used).containsExactlyInAnyOrder(Method.values());
  }
}
