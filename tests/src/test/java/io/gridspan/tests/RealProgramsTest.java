package io.gridspan.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.tests.support.Job;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Debian's own binaries, unmodified, across two sites. */
final class RealProgramsTest {
  /** HPL's input, one setting a line: a 2 x 2 grid on a matrix of order 600. */
  private static final String HPCC_INPUT =
      """
      Input of HPC Challenge
      for four ranks
      HPL.out output file
      8 device
      1 problem size
      600
      1 block size
      60
      0 row-major mapping
      1 grid
      2 rows
      2 columns
      16.0 threshold of the residual
      1 panel factorization
      2
      1 recursion stop
      4
      1 panel division
      2
      1 recursive factorization
      1
      1 broadcast
      1
      1 look-ahead depth
      1
      2 swap algorithm
      64 swap threshold
      0 L transposed
      0 U transposed
      1 equilibration
      8 alignment
      The rest is for PTRANS
      0 further problem sizes
      0
      0 further block sizes
      0
      """;

  @RegisterExtension final Workspace here = new Workspace();

  @Test
  @Tag("long")
  void scalapackOnOpenMpiAndMpich() throws IOException {
    Files.copy(Path.of("/usr/share/scalapack/LU.dat"), here.path("LU.dat"));
    Job job = here.job("a:2:openmpi b:2:mpich").running(scalapack().resolve("{mpi}-tests/xdlu"));
    // Grids of four ranks are skipped in a smaller world, so 240 passes prove the rank count.
    assertThat(job.whole().run().succeeded().out())
        .contains(
            " 240 tests completed and passed", " 0 tests completed and failed", " 0 tests skipped");
    job.assertSpanned();
  }

  @Test
  @Tag("long")
  void lammps() {
    Job job = here.job("a:3 b:1").running("lmp", "-in", "/usr/share/lammps/examples/melt/in.melt");
    assertThat(job.whole().run().succeeded().out())
        .contains("on 4 procs")
        .containsPattern("(?m)^ +250 +1\\.66455\\d+ +-4\\.7774");
    job.assertSpanned();
  }

  @Test
  @Tag("long")
  void hpcc() {
    here.write("hpccinf.txt", HPCC_INPUT);
    Job job = here.job("a:2 b:2").running("hpcc");
    job.whole().run().succeeded();
    assertThat(here.read("hpccoutf.txt"))
        .contains("Success=1", "CommWorldProcs=4", "HPL_N=600")
        .doesNotContain("FAILED");
    job.assertSpanned();
  }

  private static Path scalapack() throws IOException {
    try (Stream<Path> folders = Files.list(Path.of("/usr/lib"))) {
      return folders
          .map(folder -> folder.resolve("scalapack"))
          .filter(Files::isDirectory)
          .findFirst()
          .orElseThrow(() -> new AssertionError("scalapack-mpi-test is not installed"));
    }
  }
}
