package io.gridspan.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.tests.support.Command;
import io.gridspan.tests.support.Job;
import io.gridspan.tests.support.Link;
import io.gridspan.tests.support.Programs;
import io.gridspan.tests.support.Sanitizer;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the conformance programs with Open MPI at one site and MPICH at the other. */
final class ConformanceTest {
  private static final boolean SANITIZE = Boolean.getBoolean("gridspan.asan");

  @RegisterExtension final Workspace here = new Workspace();

  @ParameterizedTest(name = "{0}")
  @ValueSource(
      strings = {
        "progress",
        "matching",
        "reductions",
        "constants",
        "lifetimes",
        "errors",
        "cancel",
        "buffered",
        "datatypes",
        "requests",
        "groups",
        "communicators",
        "attributes",
        "topology",
        "threads",
        "refused",
        "intercomms",
        "persistent",
        "graphs"
      })
  void twoSites(String program) throws IOException {
    pass("a:2:openmpi b:3:mpich", program);
  }

  @ParameterizedTest(name = "{0}")
  @ValueSource(
      strings = {
        "matching",
        "reductions",
        "groups",
        "communicators",
        "topology",
        "intercomms",
        "persistent",
        "graphs"
      })
  @Tag("long")
  void threeSites(String program) throws IOException {
    pass("a:3:mpich b:1:mpich c:2:openmpi", program);
  }

  @ParameterizedTest(name = "{0}")
  @ValueSource(strings = {"flow", "contexts"})
  @Tag("long")
  void twoSitesAtLength(String program) throws IOException {
    twoSites(program);
  }

  @Test
  void scatteredRanksReduceInOrder() throws IOException {
    scatteredRanks("reductions");
  }

  /** The programs need the first two ranks at one site, and the last two at another. */
  @ParameterizedTest(name = "{0}")
  @ValueSource(
      strings = {
        "progress",
        "matching",
        "constants",
        "errors",
        "groups",
        "communicators",
        "attributes",
        "topology",
        "intercomms",
        "persistent",
        "graphs",
        "collective_data",
        "window_sync",
        "window_operations"
      })
  @Tag("long")
  void scatteredRanks(String program) throws IOException {
    Job job = here.job("a:3:openmpi b:3:mpich c:1:mpich");
    pass(job.with("--placement", here.write("placement", "a: 2,5-6\nb: 0-1,4\nc: 3")), program);
  }

  @Test
  void callsThatOpenMpiLacks() throws IOException {
    pass("a:2:mpich b:3:mpich", "mpi4");
  }

  @Test
  @Tag("long")
  void messagesOverTwoGibibytes() {
    here.job("a:1:openmpi b:1:mpich").running(Programs.c("huge")).pass();
    assertThat(Link.between("a", "b", here.read("stats.json")).payloadBytes())
        .isGreaterThan(2 * (2L << 30));
  }

  @ParameterizedTest(name = "{0}")
  @ValueSource(strings = {"mpif_h", "use_mpi", "use_mpi_f08"})
  void fortran(String binding) {
    here.job("a:2:openmpi b:3:mpich").running(Programs.fortran(binding)).pass();
  }

  private void pass(String sites, String name) throws IOException {
    pass(here.job(sites), name);
  }

  private void pass(Job job, String name) throws IOException {
    job.running(SANITIZE ? Programs.sanitized(name) : Programs.c(name), "{site}");
    Command command = job.whole().env("CONFORMANCE_VERBOSE", 1);
    job.passed(SANITIZE ? Sanitizer.run(here, command) : command.run());
  }
}
