package io.gridspan.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.tests.support.Checkout;
import io.gridspan.tests.support.Command;
import io.gridspan.tests.support.Mpi;
import io.gridspan.tests.support.Result;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** gridspan.h in programs that are built by hand, and have only fixed members. */
final class FarmTest {
  private static final String STRICT = " -Wall -Wextra -Werror -I header ";
  private static final Path EXAMPLES = Checkout.ROOT.resolve("docs/examples");

  @RegisterExtension final Workspace here = new Workspace();

  @Test
  @Tag("long")
  void theFarmAndFortranRunUnderEachPlainMpiAndAcrossSites() {
    here.gridspan("header", "header").run().succeeded();
    Arrays.stream(Mpi.values()).map(this::build).toList().forEach(run -> run.finish().succeeded());

    mpiexec(Mpi.OPENMPI, 1, "openmpi/farm").run().passedOn(1);
    for (Mpi mpi : Mpi.values()) {
      mpiexec(mpi, 3, mpi + "/farm").run().passedOn(3);
      if (mpi.prefix().isEmpty()) {
        mpiexec(mpi, 2, mpi + "/members").run().passedOn(2);
      }
    }
    here.job("a:2:mpich b:2:openmpi").running("{mpi}/farm").pass();

    assertThat(failure("uneven")).contains("have 300001 and 300000 bytes here, but 300000 and");
    assertThat(failure("empty")).contains("task_size and result_size must be 1 to 16777216 bytes");
  }

  @Test
  @Tag("long")
  void theExamplesGiveTheSameAtAnySize() throws IOException {
    here.gridspan("header", "header").run().succeeded();
    here.command(
            "sh",
            "-ec",
            "cc=$0; $cc -c header/*.c; for name in minimise render; do $cc -O2"
                + STRICT
                + "\"$1/$name.c\" *.o -lm -o $name; done",
            Mpi.MPICH.tool("mpicc"),
            EXAMPLES)
        .run()
        .succeeded();

    String alone = mpiexec(Mpi.MPICH, 1, "./minimise").add(3, 3).run().succeeded().out();
    String across = here.gridspan("example", "minimise", 3, 3).run().succeeded().out();
    assertThat(answer(alone)).startsWith("minimum -3.306868647").isEqualTo(answer(across));
    assertThat(across).contains("member 3 (fixed): ", "3072 tasks");

    mpiexec(Mpi.MPICH, 3, "./render").add(1).run().succeeded();
    BufferedImage picture = ImageIO.read(here.path("picture.png").toFile());
    BufferedImage preview = ImageIO.read(here.path("preview.png").toFile());
    assertThat(List.of(picture.getWidth(), picture.getHeight())).containsExactly(960, 540);
    assertThat(Arrays.stream(picture.getRGB(0, 0, 960, 540, null, 0, 960)).distinct().count())
        .isGreaterThan(1000);
    assertThat(preview.getRGB(959, 539)).isNotEqualTo(picture.getRGB(959, 539));
  }

  private static String answer(String output) {
    return output.lines().filter(line -> line.startsWith("minimum")).findAny().orElseThrow();
  }

  /** Another MPI's Fortran modules may need another compiler. */
  private Running build(Mpi mpi) {
    String script =
        """
        mkdir $0 && cd $0 && ln -s ../header
        $1 -std=c11 %1$s -c header/*.c
        $1 %1$s "$3/c/farm_fixed.c" *.o -o farm $4
        [ -z "$4" ] || exit 0
        $2 -std=f2003 %1$s -c header/gridspan_module.f90
        $2 "$3/fortran/members.F90" *.o -o members
        """
            .formatted(STRICT);
    return here.command("sh", "-ec", script, mpi, mpi.tool("mpicc"), mpi.tool("mpifort"))
        .add(Checkout.SOURCES, mpi.prefix().map(at -> "-Wl,-rpath," + at.resolve("lib")).orElse(""))
        .start();
  }

  private Command mpiexec(Mpi mpi, int ranks, String program) {
    Command command = here.command(mpi.tool("mpiexec"));
    if (mpi == Mpi.OPENMPI) {
      command.add("--allow-run-as-root", "--oversubscribe", "--bind-to", "none");
    }
    return command.add("-n", ranks, program);
  }

  private String failure(String mistake) {
    Result result = mpiexec(Mpi.OPENMPI, 2, "openmpi/farm").add(mistake).run();
    return result.exitedWith(1).err();
  }
}
