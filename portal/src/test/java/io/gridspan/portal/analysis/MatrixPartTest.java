package io.gridspan.portal.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.trace.Timeline;
import io.gridspan.core.trace.index.Matrix;
import io.gridspan.portal.analysis.MatrixPart.SiteRun;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MatrixPartTest {
  @Test
  void eachCellOfAnyPartSumsTheRanksThatItCovers() {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      int ranks = 1 + random.nextInt(seed % 2 == 0 ? 20 : 5000);
      Matrix matrix = matrix(ranks, random);
      int side = 1 + random.nextInt(128);
      var square =
          seed % 3 == 0
              ? new MatrixPart.Square(null, null, null, side)
              : new MatrixPart.Square(
                  random.nextInt(ranks), random.nextInt(ranks), 1 + random.nextInt(ranks), side);
      MatrixPart part = MatrixPart.of(matrix, List.of(), square);

      int step = part.ranksPerCell();
      for (MatrixPart.MatrixCell cell : part.cells()) {
        assertThat(Math.max(cell.row(), cell.column())).as("seed %d", seed).isLessThan(side);
        assertThat(cell.bytes())
            .as("seed %d", seed)
            .isEqualTo(bytes(matrix, part, cell.row() * step, cell.column() * step, step));
      }
      assertThat(part.cells().stream().mapToLong(MatrixPart.MatrixCell::bytes).sum())
          .as("seed %d", seed)
          .isEqualTo(bytes(matrix, part, 0, 0, seed % 3 == 0 ? ranks : part.span()));
      assertThat(part.span()).isBetween(seed % 3 == 0 ? ranks : 1, ranks);
    }
  }

  @Test
  void sitesAreRunsOfRanks() {
    List<Timeline> timelines = new ArrayList<>();
    for (String timeline : "-1:c 0:a 0:a 1:a 2:b 3:a".split(" ", -1)) {
      String[] parts = timeline.split(":", -1);
      timelines.add(new Timeline("", Integer.parseInt(parts[0]), parts[1], ""));
    }
    assertThat(MatrixPart.sites(timelines))
        .containsExactly(new SiteRun("a", 0, 2), new SiteRun("b", 2, 1), new SiteRun("a", 3, 1));
  }

  private static Matrix matrix(int ranks, Random random) {
    int grain = (ranks + Matrix.MAX_SIDE - 1) / Matrix.MAX_SIDE;
    List<Matrix.Cell> cells = new ArrayList<>();
    for (int left = 200; left > 0; left--) {
      int[] ends = random.ints(2, 0, ranks).map(rank -> rank / grain * grain).toArray();
      cells.add(new Matrix.Cell(ends[0], ends[1], 1, 1 + random.nextInt(1000)));
    }
    return new Matrix(ranks, grain, cells, 0);
  }

  private static long bytes(Matrix matrix, MatrixPart part, int down, int across, int ranks) {
    return matrix.cells().stream()
        .filter(cell -> covers(down, ranks, part.span(), cell.sender() - part.sender()))
        .filter(cell -> covers(across, ranks, part.span(), cell.receiver() - part.receiver()))
        .mapToLong(Matrix.Cell::bytes)
        .sum();
  }

  private static boolean covers(int first, int ranks, int span, int place) {
    return place >= first && place < Math.min(first + ranks, span);
  }
}
