package io.gridspan.core.trace.spill;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class SorterTest {
  private static final int WIDTH = 3;
  private static final int RECORDS_IN_MEMORY = 100;
  private static final int GROUPS = 7;

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 99, 100, 101, 200, 201, 30_000})
  void sortsAndGroupsInMemoryAndOnDisk(int count, @TempDir Path folder) throws IOException {
    Random random = new Random(count);
    List<long[]> records = new ArrayList<>();
    try (Spill spill = new Spill(folder, WIDTH * RECORDS_IN_MEMORY)) {
      Sorter sorter = spill.groupingSorter(WIDTH);
      for (int i = 0; i < count; i++) {
        long[] words = {random.nextInt(GROUPS), random.nextInt(9) - 4, random.nextLong()};
        records.add(words);
        sorter.put(words[0]).put(words[1]).add(words[2]);
      }
      records.sort(Arrays::compare);

      assertThat(text(sorter.sorted().all()))
          .isEqualTo(records.stream().map(Arrays::toString).toList());
      for (int group = 0; group < 3 * GROUPS; group++) {
        int wanted = group;
        assertThat(text(sorter.sorted().group(group)))
            .isEqualTo(records.stream().filter(r -> r[0] == wanted).map(Arrays::toString).toList());
      }
    }
    assertThat(folder).isEmptyDirectory();
  }

  private static List<String> text(Cursor cursor) throws IOException {
    List<String> records = new ArrayList<>();
    while (cursor.next()) {
      records.add(Arrays.toString(new long[] {cursor.get(0), cursor.get(1), cursor.get(2)}));
    }
    return records;
  }
}
