package io.gridspan.gateway.compress;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Kinds of payload, for the tests and the benchmark. */
enum Data {
  FIELD("Smooth 128³ field, doubles", 6, (out, i, random) -> out.putDouble(300 + wave(i))),
  SIGNED_FIELD("The same around zero", 6, (out, i, random) -> out.putDouble(wave(i))),
  VECTORS(
      "Smooth field of 5 components",
      6,
      (out, i, random) -> out.putDouble((i % 5 + 1) * (3 + wave(i / 5 + i % 5 * 1000)))),
  WIDENED(
      "Random floats, widened to doubles",
      6,
      (out, i, random) -> out.putDouble(random.nextFloat())),
  SPARSE(
      "Doubles, 90% zeros",
      6, (out, i, random) -> out.putDouble(random.nextInt(10) == 0 ? random.nextGaussian() : 0)),
  UNIFORM("Random doubles in [0, 1)", 6, (out, i, random) -> out.putDouble(random.nextDouble())),
  FLOAT_FIELD("Smooth field, floats", 5, (out, i, random) -> out.putFloat((float) (3 + wave(i)))),
  NORMAL_FLOATS(
      "Normal random floats", 5, (out, i, random) -> out.putFloat((float) random.nextGaussian())),
  INDICES("Sorted 32-bit indices", 3, (out, i, random) -> out.putInt(20 * i + random.nextInt(20))),
  LONG_INDICES(
      "Sorted 64-bit indices", 4, (out, i, random) -> out.putLong(999L * i + random.nextInt(999))),
  COUNTS("32-bit counts below 16", 3, (out, i, random) -> out.putInt(random.nextInt(16))),
  KEYS("Random 32-bit keys below 2²⁰", 3, (out, i, random) -> out.putInt(random.nextInt(1 << 20))),
  SIGNAL(
      "16-bit signal with noise",
      2,
      (out, i, random) -> out.putShort((short) (9000 * Math.sin(i * 0.01) + random.nextInt(8)))),
  STRUCTURES(
      "Untyped records: 2 ints, 2 doubles",
      0,
      (out, i, random) ->
          out.putInt(i).putInt(random.nextInt(4)).putDouble(3 + wave(i)).putDouble(0.5 * i)),
  TEXT("Text of a log", 1, (out, i, random) -> out.put(logLine(i, random))),
  ZEROS("Zeros", 6, (out, i, random) -> out.putLong(0)),
  NOISE("Random bytes", 0, (out, i, random) -> out.putLong(random.nextLong()));

  private static final int MAX_ITEM_BYTES = 128;

  private interface Source {
    void put(ByteBuffer out, int index, SplittableRandom random);
  }

  final String title;
  final int element;

  @SuppressWarnings("ImmutableEnumChecker") // The lambdas have no state.
  private final Source source;

  Data(String title, int element, Source source) {
    this.title = title;
    this.element = element;
    this.source = source;
  }

  byte[] bytes(int size, long seed) {
    ByteBuffer out = ByteBuffer.allocate(size + MAX_ITEM_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    SplittableRandom random = new SplittableRandom(seed);
    for (int i = 0; out.position() < size; i++) {
      source.put(out, i, random);
    }
    return Arrays.copyOf(out.array(), size);
  }

  private static double wave(int i) {
    int x = i % 128;
    int y = i / 128 % 128;
    int z = i / (128 * 128);
    return Math.sin(x * 0.031) * Math.cos(y * 0.027) * Math.exp(z * -0.01);
  }

  private static byte[] logLine(int step, SplittableRandom random) {
    String[] states = {"converged", "restarting the solver", "refining the mesh", "balanced"};
    String line =
        "step " + step + ": residual " + random.nextFloat() + ", " + states[random.nextInt(4)];
    return (line + "\n").getBytes(StandardCharsets.US_ASCII);
  }
}
