package io.gridspan.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gridspan.tests.support.Await;
import io.gridspan.tests.support.Command;
import io.gridspan.tests.support.Job;
import io.gridspan.tests.support.Link;
import io.gridspan.tests.support.Mpi;
import io.gridspan.tests.support.Programs;
import io.gridspan.tests.support.RandomDigests;
import io.gridspan.tests.support.Result;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Sanitizer;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** MPI-IO across sites that each have a folder of their own. */
final class FilesTest {
  private static final List<String> MODES = List.of("auto", "proxy", "copy", "sparse", "compact");
  private static final int ROUNDS = 8;

  /** So little that the copying modes use their disk, and the proxy mode forgets. */
  private static final String SMALL_CACHE = "-Dgridspan.files.memory=1000000";

  @RegisterExtension final Workspace here = new Workspace();

  @Test
  void randomViewsEqualPlainMpi() throws IOException {
    compareWithPlainMpi(1, "a:2:openmpi b:2:mpich", "a");
  }

  @ParameterizedTest(name = "seed {0} on {1}, at home at {2}")
  @CsvSource({
    "2, a:1:mpich b:3:openmpi, a",
    "3, a:2:mpich b:1:openmpi c:2:mpich, b",
    "4, a:1:openmpi b:2:openmpi c:1:mpich, c"
  })
  @Tag("long")
  void randomViewsEqualPlainMpi(int seed, String sites, String home) throws IOException {
    compareWithPlainMpi(seed, sites, home);
  }

  @Test
  @Tag("long")
  void everyDatatypeIsAView() {
    here.job("a:1:openmpi b:1:mpich c:1:openmpi").running(Programs.c("file_views"), 1, 150).pass();
  }

  @Test
  void everyCallWorksAndNoNameLeavesTheFolder() throws IOException {
    checkCalls("a:2:mpich b:2:openmpi");
  }

  @Test
  @Tag("long")
  void everyCallWorksWithTheMpisSwapped() throws IOException {
    checkCalls("a:2:openmpi b:2:mpich");
  }

  @Test
  @Tag("long")
  void isCleanUnderAddressSanitizer() throws IOException {
    Job job = here.job("a:2:mpich b:2:openmpi c:1:mpich");
    job.running(Programs.sanitized("random_files"), 5, ROUNDS, "proxy", "compact");
    job.passed(Sanitizer.run(here, job.whole()));
  }

  @Test
  void fullDiskAndDeniedFileGiveTheirErrorClasses() throws IOException {
    here.write("denied", "");
    Files.setPosixFilePermissions(here.path("denied"), Set.of());
    Files.createDirectory(here.path("small"));
    // The disk is the job's alone, and so is the loss of root's right to read every file.
    Path confined =
        here.writeScript(
            "confined",
            """
            exec unshare --mount sh -c 'mount -t tmpfs -o size=3m tmpfs small &&
              exec setpriv --bounding-set=-dac_override,-dac_read_search "$@"' sh "$@"
            """);
    assumeTrue(here.command(confined, "true").run().status() == 0, "a small disk needs root");
    Job job = here.job("a:1:openmpi b:1:mpich").running(Programs.c("file_faults"), "full");
    Result result = job.whole().behind(confined).run();
    assertThat(result.out()).as("%s", result).contains("all were reported");
    assertThat(result.status()).isPositive();
    assertThat(result.err())
        .contains("an earlier write was lost: small/file at site a: No space left on device")
        .contains("MPI_File_open failed: absent at site a: no such file or directory");
  }

  @Test
  void killedJobLeavesSyncedDataAndNoCopy() throws IOException {
    Job job = apart("a:1:mpich b:1:openmpi").running(Programs.c("file_faults"), "die", "sparse");
    Path scratch = Files.createDirectory(here.path("scratch"));
    Running home = job.as("a").in("a").start();
    Running away = withSmallCache(job.as("b").in("b")).env("TMPDIR", scratch).start();
    away.await("rank 1 has synced");
    assertThat(Await.until(Duration.ofMinutes(1), () -> holdsCopy(away)))
        .as("site b keeps a copy on its disk")
        .isTrue();

    away.handle().destroyForcibly();
    home.finish().failedSaying("lost site b");
    assertThat(here.read("a/kept")).startsWith("a".repeat(1 << 20) + "b".repeat(1 << 20));
    assertThat(namesIn("a")).containsExactlyInAnyOrder("kept", "a-stats.json");
    assertThat(namesIn("b")).containsExactly("b-stats.json");
    assertThat(namesIn("scratch")).isEmpty();
  }

  private boolean holdsCopy(Running gateway) {
    String open = here.command("ls", "-l", "/proc/" + gateway.handle().pid() + "/fd").run().out();
    return open.contains(".copy (deleted)");
  }

  @Test
  @Tag("long")
  void collectiveWritesCrossTheLinkMergedAndOnce() {
    here.job("a:1:openmpi b:3:openmpi")
        .running(Programs.c("bench_files"), "write", 100, 3.2)
        .pass();
    JsonNode file = filesIn("stats.json").get(0);
    assertThat(file.get("written_bytes").asLong()).isEqualTo(2_400_000);
    // The ranks wrote 3,000 pieces, of which those of one call are neighbours.
    assertThat(file.get("written_pieces").asLong()).isLessThan(1500);

    for (String mode : MODES) {
      Job job = here.job("a:1:openmpi b:3:openmpi").with("--io", mode);
      job.running(Programs.c("bench_files"), "read", 100, 3.2).pass();
      assertThat(Link.between("a", "b", here.read("stats.json")).payloadBytes() / 100_000)
          .as(mode)
          .isEqualTo(mode.equals("copy") ? 32 : 24);
    }
  }

  private void checkCalls(String sites) throws IOException {
    here.write("secret", "kept");
    Files.createDirectories(here.path("exported"));
    Files.createSymbolicLink(
        Files.createDirectories(here.path("a/inside")).resolve("out"), here.path(""));
    Files.createSymbolicLink(here.path("a/leak"), Path.of("../made outside"));
    Job job =
        apart(sites).with("--export", "../exported").running(Programs.c("file_calls"), "{site}");
    Running away = job.as("b").in("b").start();
    Result home = job.as("a").in("a").run();
    away.finish().succeeded();
    home.passedOn(4);
    assertThat(home.err()).contains("../secret at site a: it lies outside", "--export");
    assertThat(here.read("a/inside/left open")).isEqualTo("0123");
    assertThat(here.read("secret")).isEqualTo("kept");
    assertThat(here.path("made outside")).doesNotExist();
    assertThat(namesIn("b")).containsExactlyInAnyOrder("inside", "b-stats.json");
  }

  private void compareWithPlainMpi(int seed, String sites, String home) throws IOException {
    String program = Programs.c("random_files");
    Job job =
        apart(sites).with("--home", home).running(program, seed, ROUNDS).running(MODES.toArray());
    List<String> names = Stream.of(sites.split(" ")).map(site -> site.substring(0, 1)).toList();
    List<Running> running = new ArrayList<>();
    names.forEach(site -> running.add(withSmallCache(job.as(site).in(site)).start()));
    List<String> digests = new ArrayList<>();
    running.forEach(site -> digests.addAll(digestsIn(site.finish().succeeded())));
    running.get(0).finish().passedOn(job.ranks());

    Result plain =
        here.command(Mpi.OPENMPI.tool("mpiexec"), "--allow-run-as-root", "--oversubscribe")
            .add("--mca", "io", "romio321", "--mca", "mpi_yield_when_idle", 1, "-n", job.ranks())
            .add(Programs.builtFor(Mpi.OPENMPI, program), seed, ROUNDS, "plain")
            .run()
            .passedOn(job.ranks());
    for (String mode : MODES) {
      assertThat(Files.mismatch(here.path("plain.bin"), here.path(home + "/" + mode + ".bin")))
          .as("first byte of %s.bin that differs", mode)
          .isEqualTo(-1);
      assertThat(digests)
          .containsAll(digestsIn(plain).stream().map(line -> line.replace("plain", mode)).toList());
    }
    assertThat(digests).hasSize(MODES.size() * job.ranks());
    for (String site : names) {
      List<JsonNode> files = filesIn(site + "/" + site + "-stats.json");
      assertThat(
              files.stream()
                  .map(file -> file.get("path").asString() + " " + file.get("mode").asString()))
          .containsExactly(
              "auto.bin proxy",
              "proxy.bin proxy",
              "copy.bin copy",
              "sparse.bin sparse",
              "compact.bin compact");
      assertThat(files).allMatch(file -> file.get("written_bytes").asLong() > 0);
      assertThat(namesIn(site)).hasSize(site.equals(home) ? 1 + MODES.size() : 1);
    }
  }

  /** Every site but the last has an address. */
  private Job apart(String sites) {
    return here.job(
        Pattern.compile(" ")
            .matcher(sites)
            .replaceAll(space -> "@127.0.0.1:" + Workspace.freePort() + " "));
  }

  private static Command withSmallCache(Command site) {
    return site.env("GRIDSPAN_JAVA_OPTIONS", SMALL_CACHE);
  }

  private static List<String> digestsIn(Result result) {
    return RandomDigests.in(result.out());
  }

  private List<JsonNode> filesIn(String stats) {
    return new JsonMapper().readTree(here.read(stats)).get("files").valueStream().toList();
  }

  private List<String> namesIn(String folder) {
    return List.of(here.path(folder).toFile().list());
  }
}
