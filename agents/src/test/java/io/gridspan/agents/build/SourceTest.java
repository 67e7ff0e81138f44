package io.gridspan.agents.build;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.job.Language;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SourceTest {
  private static Source scan(String path, String text) {
    return Source.scan(path, Language.of(path).orElseThrow(), text);
  }

  @Test
  void findsModulesHoweverTheyAreWritten() {
    Source source =
        scan(
            "a.f90",
            """
        MODULE Grid ! module remark
          use, non_intrinsic :: kinds; USE::units, only: metre
          use &
            ! between the lines
            & halo
          use, intrinsic :: iso_c_binding
          ! use retired
          user = 1
          module procedure solve
        end module grid
        submodule (grid : inner) leaf
        """);

    assertThat(source.defines()).containsExactlyInAnyOrder("grid", "grid:leaf");
    assertThat(source.uses()).containsExactlyInAnyOrder("kinds", "units", "halo", "grid:inner");
  }

  @Property(seed = "3")
  void everyModuleComesBeforeItsUsers(@ForAll long seed) {
    Random random = new Random(seed);
    List<Source> sources = new ArrayList<>();
    for (int i = 0; i < 12; i++) {
      String uses =
          random
              .ints(random.nextInt(4), 0, i + 1)
              .mapToObj(used -> "use m" + used + "\n")
              .collect(Collectors.joining());
      sources.add(scan(i + ".f90", "module m" + i + "\nuse mpi\n" + uses));
    }
    Collections.shuffle(sources, random);

    List<Source> ordered = Source.inOrder(sources);

    assertThat(ordered).containsExactlyInAnyOrderElementsOf(sources);
    Set<String> built = new HashSet<>(Set.of("mpi"));
    for (Source source : ordered) {
      built.addAll(source.defines());
      assertThat(built).containsAll(source.uses());
    }
  }

  @Test
  void modulesThatUseEachOtherAreLeftToTheCompiler() {
    assertThat(
            Source.inOrder(
                List.of(scan("a.f90", "module a\nuse b"), scan("b.f90", "module b\nuse a"))))
        .hasSize(2);
  }

  @Test
  void aFileThatAnotherIncludesIsNotCompiledAlone() {
    Source main = scan("main.c", "  # include \"sub/table.c\"\n");

    assertThat(Source.inOrder(List.of(scan("sub/table.c", ""), main))).containsExactly(main);
  }

  @Test
  void aCapitalCGoesByItsContents() {
    assertThat(scan("MAIN.C", "#include <stdio.h>").language()).isEqualTo(Language.C);
    assertThat(scan("main.C", "#include <vector>").language()).isEqualTo(Language.CXX);
  }
}
