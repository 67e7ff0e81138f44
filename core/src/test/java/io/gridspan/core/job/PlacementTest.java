package io.gridspan.core.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlacementTest {
  private static final Sites SITES = Sites.parse("a:3", "b:2");

  @Property(seed = "1", tries = 200)
  void readsBackWhatItWrites(@ForAll long seed) {
    List<Integer> siteOfRank = new ArrayList<>(Collections.nCopies(20, 0));
    siteOfRank.addAll(Collections.nCopies(7, 1));
    siteOfRank.add(2);
    Collections.shuffle(siteOfRank, new Random(seed));
    Sites sites = Sites.parse("a:20", "A:7", "c.1:1");
    Placement placement = Placement.of(sites, siteOfRank.stream().mapToInt(s -> s).toArray());

    assertThat(Placement.parse(placement.format(), sites)).isEqualTo(placement);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void readsAFileHoweverItWasSaved(String charset, @TempDir Path folder) throws IOException {
    String text = "\uFEFF# caf\u00e9\r\n\r\n B :\t4, 1  # last\r\na: 0 2 - 3";
    Path file = Files.write(folder.resolve("p"), text.getBytes(Charset.forName(charset)));

    assertThat(Placement.read(file, SITES).format()).isEqualTo("a: 0,2-3\nb: 1,4\n");
  }

  @Test
  void isInOrderByDefault() {
    assertThat(Placement.inOrder(SITES).format()).isEqualTo("a: 0-2\nb: 3-4\n");
    assertThat(Placement.parse("b: 3,4\na: 0-2", SITES).isInOrder()).isTrue();
    assertThat(Placement.parse("b: 0,4\na: 1-3", SITES).isInOrder()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a 0-2|line 1: a line is a site and its ranks",
        "a: 0-2;c: 3-4|line 2: the job has no site 'c', only a, b",
        "a: 0-2;a: 3-4|site a has a line already",
        "a: 0-2;b: 2-3|rank 2 is at site a already",
        "a: 0-2;b: 4-5|ranks are 0 to 4",
        "a: 0-1;b: 2-4|site a has room for 3 ranks, and is given 2",
        "a: 0-2|no line gives the ranks of site b",
        "a: 0-1,999999|line 1: there is no rank 999999",
        "a: 2-0|end before they start",
        "a: x|'x' is no rank"
      })
  void namesWhatIsWrong(String lines, String complaint) {
    assertThatThrownBy(() -> Placement.parse(lines.replace(';', '\n'), SITES))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(complaint);
  }
}
