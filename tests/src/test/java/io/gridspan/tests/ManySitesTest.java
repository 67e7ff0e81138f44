package io.gridspan.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.tests.support.Link;
import io.gridspan.tests.support.Mpi;
import io.gridspan.tests.support.Programs;
import io.gridspan.tests.support.Workspace;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A checked job on more sites and ranks than the other tests have. */
@Tag("long")
final class ManySitesTest {
  private static final int SITES = 8;
  private static final int RANKS = 4 * SITES;

  @RegisterExtension final Workspace here = new Workspace();

  @Test
  void eightSitesOfFourRanksUseEveryLink() {
    String sites =
        IntStream.range(0, SITES)
            .mapToObj(site -> "s" + site + ":4:" + (site % 2 == 0 ? Mpi.OPENMPI : Mpi.MPICH))
            .collect(joining(" "));
    // In so many rounds, each rank has a turn with every other.
    here.job(sites).running(Programs.c("endure"), 8, RANKS - 1).whole().run().passedOn(RANKS);

    List<Link> links = Link.parse(here.read("stats.json"));
    assertThat(links)
        .extracting(link -> link.from() + ">" + link.to())
        .doesNotHaveDuplicates()
        .hasSize(SITES * (SITES - 1));
    assertThat(links)
        .allSatisfy(
            link -> {
              assertThat(link.payloadBytes()).isGreaterThan(1 << 20);
              assertThat(link.wireBytes()).isGreaterThan(link.payloadBytes() / 2);
            });
  }
}
