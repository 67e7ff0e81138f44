package io.gridspan.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.tests.support.Programs;
import io.gridspan.tests.support.Result;
import io.gridspan.tests.support.Workspace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a user hears of a function that cannot span sites, before the start and at the call. */
final class RefusalTest {
  private static final String MIXED = "a:1:openmpi b:1:mpich";

  @RegisterExtension final Workspace here = new Workspace();
  private final String program = Programs.c("spawner");

  @Test
  void anImportIsWarnedOfOnceAndTheJobRuns() {
    assertThat(here.job(MIXED).running(program).whole().run().succeeded().err().lines())
        .satisfiesExactly(
            line -> assertThat(line).contains("warning", "MPI_Comm_spawn: a job's ranks are fixed"),
            line -> assertThat(line).isEqualTo("spawner: ok on 2 ranks"));
  }

  @Test
  void oneSiteHasNoWarning() {
    assertThat(here.job("a:2:mpich").running(program).whole().run().succeeded().err())
        .isEqualTo("spawner: ok on 2 ranks\n");
  }

  @Test
  void theCallEndsTheJobByName() {
    Result result = here.job(MIXED).running(program, "true").whole().run();
    assertThat(result.status()).isNotZero();
    assertThat(result.err())
        .contains("gridspan does not support MPI_Comm_spawn across sites")
        .doesNotContain(": ok on ");
  }
}
