package io.gridspan.gateway.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gridspan.core.job.JobKey;
import io.gridspan.core.job.Mpi;
import io.gridspan.core.job.Placement;
import io.gridspan.core.job.PortRange;
import io.gridspan.core.job.Sites;
import io.gridspan.core.job.Words;
import io.gridspan.core.proxy.ProxySettings;
import io.gridspan.gateway.files.FileSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plans for installations that are only folders of empty tools, and programs from the real cc. */
class SitePlanTest {
  @TempDir Path folder;

  private Path tool(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }

  private void compile(String options) throws IOException, InterruptedException {
    Files.writeString(folder.resolve("empty.c"), "int main(void) { return 0; }");
    List<String> command = Words.split("cc empty.c -Wl,--no-as-needed " + options);
    assertThat(new ProcessBuilder(command).directory(folder.toFile()).start().waitFor()).isZero();
  }

  private SitePlan plan(String site, String path, SiteTools tools, String... command)
      throws LaunchException {
    Sites sites = Sites.parse(site);
    RunRequest request =
        new RunRequest(
            Placement.inOrder(sites),
            Optional.empty(),
            Optional.empty(),
            false,
            JobKey.generate(),
            "",
            true,
            Duration.ZERO,
            Duration.ZERO,
            new Listeners(Optional.empty(), Optional.empty(), PortRange.ANY),
            ProxySettings.NONE,
            Map.of("a", tools),
            List.of(command),
            FileSettings.plain(folder, folder, Map.of()),
            Map.of("PATH", path));
    return SitePlan.of(request, sites.get(0), false);
  }

  @BeforeEach
  void installMpis() throws IOException {
    for (String name :
        List.of("mpicc.openmpi", "mpicc.mpich", "mpiexec.openmpi", "mpiexec.mpich")) {
      tool("debian/" + name, "");
    }
    tool("own/bin/mpicc", "#!/bin/sh\nMPICH_CC=cc\n");
    tool("own/bin/mpiexec", "");
    tool("script-a.mpich", "#!/bin/sh\n");
  }

  @Test
  void takesTheFirstMpiOnThePathAndFillsInSiteAndMpi() throws LaunchException {
    assertThat(
            plan("a:3", "own/bin:debian", SiteTools.DEFAULT, "script-{site}.{mpi}", "{site}/{mpi}"))
        .isEqualTo(
            new SitePlan(
                Mpi.MPICH,
                List.of(folder + "/own/bin/mpicc"),
                List.of(folder + "/own/bin/mpiexec", "-n", "3"),
                List.of("./script-a.mpich", "a/mpich"),
                List.of()));
  }

  @Test
  void passesOverAnMpiOfTheOtherFamily() throws LaunchException {
    assertThat(
            plan("a:3:openmpi", "own/bin:debian", SiteTools.DEFAULT, "./script-a.mpich").launcher())
        .startsWith(folder + "/debian/mpiexec.openmpi");
  }

  @Test
  void aLauncherMayPlaceTheRankCountItself() throws Exception {
    tool("debian/srun", "");
    SiteTools tools =
        new SiteTools(List.of("srun", "--ntasks={ranks}"), List.of("-v"), List.of(), List.of());
    assertThat(plan("a:3", "debian", tools, "./script-a.mpich").launcher())
        .containsExactly(folder + "/debian/srun", "--ntasks=3", "-v");
  }

  @Test
  void followsAProgramThroughItsLibrariesToItsOwnMpi() throws Exception {
    Files.createDirectory(folder.resolve("own/lib"));
    compile("-shared -o own/lib/libmpi.so.12 -Wl,-soname,libmpi.so.12");
    compile("-shared -o libsolver.so own/lib/libmpi.so.12 -Wl,-rpath,$ORIGIN/own/lib");
    compile("-o program -L. -lsolver -Wl,-rpath,$ORIGIN -Wl,-rpath-link,own/lib");
    assertThat(plan("a:1", "debian", SiteTools.DEFAULT, "./program").mpicc())
        .containsExactly(folder.toRealPath() + "/own/bin/mpicc");
    assertThatThrownBy(() -> plan("a:1:openmpi", "debian", SiteTools.DEFAULT, "./program"))
        .hasMessageContaining("linked with MPICH, but the site is to use Open MPI");
  }

  @Test
  void explainsWhatCannotRun() throws Exception {
    compile("-static -o static");
    Map.of(
            "./static",
            "statically linked",
            "./empty.c",
            "not executable",
            "absent",
            "not found",
            "./own",
            "directory")
        .forEach(
            (program, complaint) ->
                assertThatThrownBy(() -> plan("a:1", "debian", SiteTools.DEFAULT, program))
                    .hasMessageContaining(complaint));
    assertThatThrownBy(() -> plan("a:1", "nowhere", SiteTools.DEFAULT, "./script-a.mpich"))
        .hasMessageContaining("no MPI was found");
  }

  @Test
  void aDamagedProgramIsReadAsFarAsItGoes() throws Exception {
    compile("-o program");
    byte[] good = Files.readAllBytes(folder.resolve("program"));
    Random random = new Random(13);
    int readable = 0;
    for (int round = 0; round < 300; round++) {
      byte[] damaged =
          Arrays.copyOf(good, round % 3 == 0 ? 1 + random.nextInt(good.length) : good.length);
      for (int hit = 0; hit < 8; hit++) {
        damaged[random.nextInt(Math.min(damaged.length, 800))] = (byte) random.nextInt();
      }
      readable += Elf.read(Files.write(folder.resolve("damaged"), damaged)).isPresent() ? 1 : 0;
    }
    assertThat(readable).isBetween(1, 299);
  }
}
