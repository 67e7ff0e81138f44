package io.gridspan.gateway.files.global;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StripesTest {
  private final Random random = new Random(Long.getLong("gridspan.seed", 1));
  @TempDir Path folder;

  @Test
  void applicationsOf96And32RanksTakeTurns() throws IOException {
    ByteBuffer doubles = ByteBuffer.allocate(8 * 360);
    IntStream.range(0, 360).forEach(index -> doubles.putDouble(index));
    Stripes first = Stripes.of(new int[] {96, 32}, 0, 8);
    Stripes second = Stripes.of(new int[] {96, 32}, 1, 8);

    assertThat(first.shareOf(8 * 360)).isEqualTo(8 * 3 * 96);
    assertThat(second.shareOf(8 * 360)).isEqualTo(8 * (32 + 32 + 8));
    try (FileChannel file = FileChannel.open(Files.write(folder.resolve("f"), doubles.array()))) {
      DoubleBuffer one = ByteBuffer.wrap(first.read(file, 0, 8 * 288)).asDoubleBuffer();
      DoubleBuffer two = ByteBuffer.wrap(second.read(file, 0, 8 * 72)).asDoubleBuffer();
      assertThat(IntStream.of(0, 95, 96, 287).mapToDouble(one::get))
          .containsExactly(0.0, 95.0, 128.0, 351.0);
      assertThat(IntStream.of(0, 31, 32, 71).mapToDouble(two::get))
          .containsExactly(96.0, 127.0, 224.0, 359.0);
    }
  }

  @Test
  void sharesAreWhatDealingOutTheBytesGives() throws IOException {
    for (int round = 0; round < 150; round++) {
      int[] ranks = random.ints(1 + random.nextInt(4), 1, 2 << random.nextInt(9)).toArray();
      int element = 1 + random.nextInt(1 << random.nextInt(8));
      byte[] content = bytes(random.nextInt(round % 30 == 0 ? 3_000_000 : 1 << random.nextInt(18)));
      Path path = Files.write(folder.resolve("file"), content);
      try (FileChannel file = FileChannel.open(path, READ, WRITE)) {
        for (int application = 0; application < ranks.length; application++) {
          int[] offsets = dealtTo(application, ranks, element, content.length);
          check(Stripes.of(ranks, application, element), offsets, file, content);
        }
      }
      assertThat(Arrays.mismatch(Files.readAllBytes(path), content)).isEqualTo(-1);
    }
  }

  /** Reads and then overwrites a stretch of the share, in the file and in its model. */
  private void check(Stripes stripes, int[] offsets, FileChannel file, byte[] content)
      throws IOException {
    assertThat(stripes.shareOf(content.length)).isEqualTo(offsets.length);
    assertThat(stripes.fileBytesFor(offsets.length))
        .isEqualTo(offsets.length == 0 ? 0 : offsets[offsets.length - 1] + 1);
    int position = random.nextInt(offsets.length / 2 + 1);
    byte[] written = bytes(random.nextInt(offsets.length - position + 1));
    byte[] expected = new byte[written.length];
    for (int at = 0; at < written.length; at++) {
      expected[at] = content[offsets[position + at]];
      content[offsets[position + at]] = written[at];
    }
    assertThat(Arrays.mismatch(stripes.read(file, position, expected.length), expected))
        .isEqualTo(-1);
    stripes.write(file, position, written);
  }

  private static int[] dealtTo(int application, int[] ranks, int element, int size) {
    IntStream.Builder offsets = IntStream.builder();
    for (int offset = 0, turn = 0; offset < size; turn = (turn + 1) % ranks.length) {
      for (int left = ranks[turn] * element; left > 0 && offset < size; left--, offset++) {
        if (turn == application) {
          offsets.add(offset);
        }
      }
    }
    return offsets.build().toArray();
  }

  private byte[] bytes(int count) {
    byte[] bytes = new byte[count];
    random.nextBytes(bytes);
    return bytes;
  }
}
