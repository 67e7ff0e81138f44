package io.gridspan.agents.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class WholeLinesTest {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private long nowNs;

  private WholeLines<Integer> merger() {
    out.reset();
    return new WholeLines<>((source, bytes) -> out.writeBytes(bytes), () -> nowNs);
  }

  private static List<String> linesOf(int source) {
    return IntStream.range(0, 30).mapToObj(line -> source + " größe " + line).toList();
  }

  @Property(seed = "1", tries = 200)
  void linesStayWholeAndInOrderWhereverPiecesEnd(@ForAll Random random) throws IOException {
    WholeLines<Integer> lines = merger();
    List<ByteArrayInputStream> sources = new ArrayList<>();
    for (int source = 0; source < 3; source++) {
      sources.add(
          new ByteArrayInputStream((String.join("\n", linesOf(source)) + "\n").getBytes(UTF_8)));
    }
    while (sources.stream().anyMatch(source -> source.available() > 0)) {
      int source = random.nextInt(3);
      lines.write(source, sources.get(source).readNBytes(random.nextInt(40)));
      lines.releaseOld();
    }
    for (int source = 0; source < 3; source++) {
      String start = source + " ";
      assertThat(out.toString(UTF_8).lines().filter(line -> line.startsWith(start)))
          .isEqualTo(linesOf(source));
    }
  }

  @Test
  void anUnfinishedLineIsHeldForALimitedTimeAndSize() {
    WholeLines<Integer> lines = merger();
    lines.write(0, "50%\r".getBytes(UTF_8));
    lines.releaseOld();
    assertThat(out.size()).isZero();
    nowNs += WholeLines.MAX_HELD_NS;
    lines.releaseOld();
    assertThat(out.toString(UTF_8)).isEqualTo("50%\r");
    lines.write(0, new byte[WholeLines.MAX_HELD_BYTES + 1]);
    assertThat(lines.isHolding()).isFalse();
  }
}
