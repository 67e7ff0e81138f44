package io.gridspan.gateway.compress;

import io.gridspan.gateway.wire.Frames;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.ToDoubleFunction;

/** Prints the tables of tests/bench-compression. Times are the thread's processor time. */
final class CompressionBenchmark {
  private static final int PAYLOAD_BYTES = 256 * 1024;
  private static final int TOTAL_BYTES = 16 << 20;
  private static final int DATA_FIELDS_BYTES = 32;
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  /** A trip that left the chunk alone must not pass for a fast one. */
  private static final Comparator<Trip> COMPRESSED_AND_FAST =
      Comparator.comparingInt(Trip::sentBytes).thenComparingLong(t -> t.encodeNs + t.decodeNs);

  /** One chunk's trip. */
  private record Trip(int bytes, int sentBytes, long encodeNs, long decodeNs) {}

  private final Codec codec = new Codec();
  private final ByteBuf chunk = Unpooled.directBuffer(Frames.MAX_FRAME_BYTES);
  private final ByteBuf scratch = Unpooled.directBuffer(Codec.bound(Frames.MAX_FRAME_BYTES));
  private final AdaptiveCompressor compressor =
      new AdaptiveCompressor(
          codec,
          Links.taking(new LinkCost(), 8000.0 / Integer.getInteger("mbit", 1000)),
          ByteBufAllocator.DEFAULT,
          THREADS::getCurrentThreadCpuTime);
  private final int repetitions = Integer.getInteger("repetitions", 1);

  private CompressionBenchmark() {}

  /** The property {@code captures} names a folder of files that bench_capture.c wrote. */
  public static void main(String[] arguments) throws IOException {
    CompressionBenchmark benchmark = new CompressionBenchmark();
    List<byte[]> field = chunks(Data.FIELD, PAYLOAD_BYTES);
    String coldStart = benchmark.coldStart(field);
    System.out.println("| Data | Ratio | zstd alone | Encode, ns/B | Decode, ns/B |");
    System.out.println("| --- | ---: | ---: | ---: | ---: |");
    for (Data data : Data.values()) {
      benchmark.row(data.title, data.element, chunks(data, PAYLOAD_BYTES));
    }
    for (int kib : new int[] {16, 2}) {
      String title = "The first field, in chunks of " + kib + " KiB";
      benchmark.row(title, Data.FIELD.element, chunks(Data.FIELD, kib * 1024));
    }
    try (var files = Files.list(Path.of(System.getProperty("captures")))) {
      for (Path file : files.sorted().toList()) {
        benchmark.row(file.getFileName().toString(), Data.FIELD.element, captured(file));
      }
    }
    System.out.print(coldStart);
  }

  private static List<byte[]> chunks(Data data, int payloadBytes) {
    List<byte[]> chunks = new ArrayList<>();
    cut(data.bytes(TOTAL_BYTES, 1), payloadBytes, chunks);
    return chunks;
  }

  private static List<byte[]> captured(Path file) throws IOException {
    ByteBuf messages = Unpooled.wrappedBuffer(Files.readAllBytes(file));
    List<byte[]> chunks = new ArrayList<>();
    while (messages.isReadable()) {
      byte[] message = new byte[messages.readIntLE()];
      messages.readBytes(message);
      cut(message, PAYLOAD_BYTES, chunks);
    }
    return chunks;
  }

  /** Random bytes stand for each frame's header and fields. */
  private static void cut(byte[] message, int payloadBytes, List<byte[]> chunks) {
    byte[] fields = new byte[DATA_FIELDS_BYTES];
    new Random(chunks.size()).nextBytes(fields);
    for (int start = 0; start < message.length; start += payloadBytes) {
      int length = Math.min(payloadBytes, message.length - start);
      byte[] frame = Arrays.copyOf(fields, fields.length + length);
      System.arraycopy(message, start, frame, fields.length, length);
      chunks.add(frame);
    }
  }

  private String coldStart(List<byte[]> field) {
    // A gateway has used its allocator by then.
    ByteBufAllocator.DEFAULT.directBuffer(Frames.MAX_FRAME_BYTES).release();
    long startNs = THREADS.getCurrentThreadCpuTime();
    if (!codec.isAvailable()) {
      throw new IllegalStateException("zstd cannot be loaded on this machine");
    }
    double loadMs = (THREADS.getCurrentThreadCpuTime() - startNs) / 1e6;
    StringBuilder table = new StringBuilder();
    table.append(format("%n| The first field in a new JVM, after %.0f ms to load zstd", loadMs));
    table.append(format(" | Encode, ns/B | Decode, ns/B |%n| --- | ---: | ---: |%n"));
    for (int start = 0, end = 1; end <= field.size(); start = end, end *= 4) {
      List<Trip> trips = pass(field.subList(start, end), Data.FIELD.element);
      String title = end == 1 ? "Chunk 1" : "Chunks " + (start + 1) + " to " + end;
      table.append(
          format(
              "| %s | %.1f | %.1f |%n",
              title, perByte(trips, Trip::encodeNs), perByte(trips, Trip::decodeNs)));
    }
    return table.toString();
  }

  /** Times each chunk by its fastest trip, since other processes slow the caches and the core. */
  private void row(String title, int element, List<byte[]> chunks) {
    pass(chunks, element);
    List<Trip> best = pass(chunks, element);
    List<Trip> all = new ArrayList<>(best);
    for (int i = 1; i < repetitions; i++) {
      List<Trip> next = pass(chunks, element);
      all.addAll(next);
      for (int c = 0; c < best.size(); c++) {
        best.set(c, BinaryOperator.minBy(COMPRESSED_AND_FAST).apply(best.get(c), next.get(c)));
      }
    }
    System.out.print(
        format(
            "| %s | %,.2f | %,.2f | %.2f | %.2f |%n",
            title,
            1 / perByte(all, Trip::sentBytes),
            ratioOfZstdAlone(chunks),
            perByte(best, Trip::encodeNs),
            perByte(best, Trip::decodeNs)));
  }

  private List<Trip> pass(List<byte[]> chunks, int element) {
    return new ArrayList<>(chunks.stream().map(frame -> send(frame, element)).toList());
  }

  /** Sends a chunk through a link's compressor, and checks that it comes back. */
  private Trip send(byte[] frame, int element) {
    chunk.clear().writeBytes(frame);
    long startNs = THREADS.getCurrentThreadCpuTime();
    AdaptiveCompressor.Compressed packed = compressor.compress(chunk, 0, element);
    long encodedNs = THREADS.getCurrentThreadCpuTime();
    if (packed == null) {
      return new Trip(frame.length, frame.length, encodedNs - startNs, 0);
    }
    codec.expand(packed.method(), element, packed.bytes(), scratch.clear(), frame.length);
    long decodeNs = THREADS.getCurrentThreadCpuTime() - encodedNs;
    int sentBytes = packed.bytes().readableBytes();
    packed.bytes().release();
    if (!scratch.nioBuffer().equals(chunk.nioBuffer())) {
      throw new IllegalStateException("a chunk came back changed from " + packed.method());
    }
    return new Trip(frame.length, sentBytes, encodedNs - startNs, decodeNs);
  }

  private double ratioOfZstdAlone(List<byte[]> chunks) {
    double bytes = 0;
    long sentBytes = 0;
    for (byte[] frame : chunks) {
      codec.compress(new Plan.Whole(false, 1), 0, chunk.clear().writeBytes(frame), scratch.clear());
      bytes += frame.length;
      sentBytes += Math.min(frame.length, scratch.readableBytes());
    }
    return bytes / sentBytes;
  }

  private static double perByte(List<Trip> trips, ToDoubleFunction<Trip> figure) {
    return trips.stream().mapToDouble(figure).sum() / trips.stream().mapToLong(Trip::bytes).sum();
  }

  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
