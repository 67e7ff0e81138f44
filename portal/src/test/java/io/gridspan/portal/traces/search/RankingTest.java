package io.gridspan.portal.traces.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

final class RankingTest {
  @Test
  void givesWhatAFullSortWould() {
    for (int seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      List<Integer> items = random.ints(random.nextInt(60)).distinct().boxed().toList();
      int from = random.nextInt(70);
      int count = random.nextInt(30);
      assertThat(Ranking.slice(items, Comparator.naturalOrder(), from, from + count))
          .as("seed %d", seed)
          .isEqualTo(items.stream().sorted().skip(from).limit(count).toList());
    }
  }
}
