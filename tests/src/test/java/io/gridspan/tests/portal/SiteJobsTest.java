package io.gridspan.tests.portal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.agent.PartState;
import io.gridspan.core.api.JobRequest;
import io.gridspan.core.api.JobState;
import io.gridspan.core.api.OutputPage;
import io.gridspan.core.job.OutputKind;
import io.gridspan.tests.support.Await;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What users bring to the local sites: languages, Makefiles, odd files and odd programs. */
final class SiteJobsTest {
  private static final String BOTH_MPIS = "a:1:openmpi b:2:mpich";
  private static final String C_MAIN =
      """
      #include <mpi.h>
      #include <stdio.h>
      #include "twice.h"
      int main(int count, char **words) {
          int rank, sum;
          MPI_Init(&count, &words);
          MPI_Comm_rank(MPI_COMM_WORLD, &rank);
          MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
          if (rank == 0) fprintf(fopen("résultat 1.txt", "w"), "%d", twice(sum));
          return MPI_Finalize();
      }
      """;
  private static final String C_TWICE = "int twice(int n) { return 2 * n; }\n";

  @RegisterExtension static final SharedPortal PORTAL = new SharedPortal();

  private final Api api = PORTAL.get().admin();

  @Test
  void cSourcesWithOddNamesBuildAtEachSiteAndLeaveOnlyTheirResult() {
    long id =
        api.submit(
            BOTH_MPIS,
            "files",
            files(
                "-mon café.c",
                fromWindows(C_MAIN),
                "@lib/TWICE $(x).C",
                C_TWICE,
                "include it/twice.h",
                "int twice(int);"));

    assertThat(logOfSuccess(id)).isEmpty();
    assertThat(onlyResult(id, "résultat 1.txt")).isEqualTo("6");
  }

  @Test
  void aFileOfMpiIoIsOneResultAndStaysInTheJobsFolder() {
    String main =
        """
        #include <mpi.h>
        int main(int count, char **words) {
            int rank, mode = MPI_MODE_CREATE | MPI_MODE_WRONLY;
            MPI_File file;
            MPI_Init(&count, &words);
            MPI_Comm_rank(MPI_COMM_WORLD, &rank);
            if (!MPI_File_open(MPI_COMM_WORLD, "../outside", mode, MPI_INFO_NULL, &file)) return 1;
            MPI_File_open(MPI_COMM_WORLD, "ranks", mode, MPI_INFO_NULL, &file);
            MPI_File_write_ordered(file, &"012"[rank], 1, MPI_CHAR, MPI_STATUS_IGNORE);
            MPI_File_close(&file);
            return MPI_Finalize();
        }
        """;
    long id = api.submit(BOTH_MPIS, "files", files("main.c", main));

    assertThat(logOfSuccess(id)).contains("lies outside the job's working directory");
    assertThat(onlyResult(id, "ranks")).isEqualTo("012");
  }

  @Test
  void fortranModulesCxxAndCLinkIntoOneProgram() {
    String main =
        """
        program main
          use sums
          include 'mpif.h'
          integer :: error, rank, total
          real :: unused(2)
          call MPI_Init(error)
          call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
          call MPI_Allreduce(rank, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
          call MPI_Allreduce([1., 2.], unused, 2, MPI_REAL, MPI_SUM, MPI_COMM_WORLD, error)
          if (rank == 0) print '(A,I0)', 'answer ', answer(total)
          call MPI_Finalize(error)
        end
        """;
    String sums =
        "module sums\nuse foreign\ncontains\ninteger function answer(n)\nanswer = padded(n)\nend\nend\n";
    String foreign =
        """
              module foreign
        C     use sums
              interface
                integer function padded(n) bind(C)
                integer, value :: n
                end
              end interface
              end
        """;
    String cxx =
        """
        #include <mpi.h>
        #include <string>
        extern "C" int twice(int);
        extern "C" int padded(int n) { return twice(std::string(n + PADDING, 'x').size()); }
        """;
    long id =
        api.submit(
            BOTH_MPIS,
            "files",
            files(
                "a_main.f90",
                fromWindows(main),
                "b_sums.F90",
                sums,
                "c_foreign.For",
                foreign,
                "d.CC",
                cxx,
                "e.c",
                C_TWICE),
            "compilerFlags",
            "-DPADDING=18");

    assertThat(logOfSuccess(id)).contains("answer 42\n");
  }

  @Test
  void aMakefileFromWindowsBuildsWithEachSitesMpi() {
    String makefile = "solver: main.o \\\n twice.o\n\tmpicc -o $@ $^\n";
    long id =
        api.submit(
            BOTH_MPIS,
            "files",
            files(
                "Makefile",
                fromWindows(makefile),
                "main.c",
                C_MAIN,
                "twice.c",
                C_TWICE,
                "twice.h",
                "int twice(int);",
                "twice.o",
                "\177ELF from a laptop"));

    assertThat(logOfSuccess(id)).isEmpty();
    assertThat(onlyResult(id, "résultat 1.txt")).isEqualTo("6");
  }

  @Test
  void aCompilersErrorIsShownForTheSiteThatHasIt() {
    String source =
        "#include <mpi.h>\n#ifdef MPICH\n#error not with this MPI\n#endif\nint main() {}\n";
    long id = api.submit(BOTH_MPIS, "files", files("fussy.cpp", source));

    assertThat(api.await(id, JobState.FAILED).detail()).contains("build failed at site b");
    assertThat(new String(stream(id, "b", OutputKind.BUILD), UTF_8))
        .contains("fussy.cpp:3", "not with this MPI");
    assertThat(stream(id, "a", OutputKind.BUILD)).isEmpty();
  }

  @Test
  void aScriptFromWindowsGetsItsArgumentsVariablesAndInput() {
    String script = "#!/bin/sh\nprintf '[%s]' \"$@\" \"$GREETING\"\ncat\nexit 7\n";
    long id =
        api.submit(
            "a:1",
            "files",
            files("test", fromWindows(script), "-in put", "line\r\n"),
            "program",
            "test",
            "arguments",
            List.of("é $HOME", "", ":", "{site}"),
            "environment",
            Map.of("GREETING", "it's\n`me`"),
            "stdin",
            "-in put");

    assertThat(api.await(id, JobState.FAILED).exitStatus()).isEqualTo(7);
    assertThat(new String(stream(id, "a", OutputKind.STDOUT), UTF_8))
        .isEqualTo("[é $HOME][][:][a][it's\n`me`]line\r\n");
  }

  @Test
  void aLoneScriptIsTheProgramThoughItIsNotExecutable() {
    long id = api.submit("a:2", "files", files("RUN.SH", fromWindows("echo ran\n")));

    assertThat(logOfSuccess(id)).isEqualTo("ran\nran\n");
  }

  @Test
  void hugeOutputThatIsNoTextArrivesByteForByte() {
    byte[] noise = new byte[1 << 20];
    new Random(9).nextBytes(noise);
    long id =
        api.submit(
            "a:1",
            "files",
            List.of(api.file("noise", noise)),
            "program",
            "sh",
            "arguments",
            List.of("-c", "for i in $(seq 40); do cat noise; done"));

    api.await(id, JobState.SUCCEEDED);
    ByteArrayOutputStream expected = new ByteArrayOutputStream();
    IntStream.range(0, 40).forEach(i -> expected.writeBytes(noise));
    assertThat(Arrays.mismatch(stream(id, "a", OutputKind.STDOUT), expected.toByteArray()))
        .isEqualTo(-1);
  }

  @Test
  void aJobAndItsBuildSeeOnlyTheirOwnFolder() throws IOException {
    Path data = PORTAL.get().data();
    long neighbour =
        api.submit(
            "a:1",
            "files",
            files("neighbour.txt", "private"),
            "program",
            "sleep",
            "arguments",
            List.of("613"));
    api.await(neighbour, JobState.RUNNING);
    String look =
        """
        #!/bin/bash
        for path in "$DATA" "$AGENTS_HOME" /etc/shadow; do [ -d $path ] || [ -s $path -a -r $path ] && echo "sees $path"; done
        find / -path /proc -prune -o -path /sys -prune -o -path /usr -prune -o -name neighbour.txt -print 2>/dev/null
        grep -ls '^sleep.613' /proc/*/cmdline
        cat /proc/*/environ 2>/dev/null | grep -ac GRIDSPAN_TOKEN=
        (: >/dev/tcp/127.0.0.1/$PORT) 2>/dev/null && echo "reaches the portal"
        for folder in /usr /gridspan/*; do touch $folder/new 2>/dev/null && echo "writes $folder"; done
        ln -sf "$DATA/admin-token" token; ln -sfn "$DATA" data; echo >"$1"
        """;
    long id =
        api.submit(
            "a:1",
            "files",
            files("Makefile", "all:\n\t./look built\n", "look", look),
            "program",
            "look",
            "arguments",
            List.of("ran"),
            "environment",
            Map.of(
                "DATA",
                data.toString(),
                "AGENTS_HOME",
                System.getProperty("user.home"),
                "PORT",
                "" + PORTAL.get().port()));

    assertThat(logOfSuccess(id)).isEqualTo("0\n0\n");
    assertThat(onlyResult(id, "ran")).isEqualTo("\n");
    api.post("/jobs/" + neighbour + "/cancel", Map.of());
    api.await(neighbour, JobState.CANCELLED);
  }

  @Test
  void aJobsVariablesChooseNothingOutsideItsSandbox() {
    Path data = PORTAL.get().data();
    // Any program that got these outside the sandbox would leave a log in the data folder.
    Map<String, String> variables =
        Map.of("LD_DEBUG", "statistics", "LD_DEBUG_OUTPUT", data + "/escaped");
    long id =
        api.submit(
            "a:1",
            "files",
            files("Makefile", "all:;"),
            "program",
            "true",
            "environment",
            variables);

    assertThat(logOfSuccess(id)).contains("runtime linker statistics");
    assertThat(data.toFile().list()).noneMatch(name -> name.startsWith("escaped"));
  }

  @Test
  void aBuildCanBeCancelledAndLeavesNoProcess() {
    long id =
        api.submit(
            "a:1",
            "files",
            files("Makefile", "all:\n\tsetsid sleep 617 & echo started; sleep 617\n"));
    api.await(id, job -> job.outputBytes() > 0);
    assertThat(Await.until(Duration.ofSeconds(60), () -> sleepers() == 2)).isTrue();

    api.post("/jobs/" + id + "/cancel", Map.of());

    api.await(id, job -> job.parts().get(0).state() == PartState.ENDED);
    assertThat(sleepers()).isZero();
  }

  private static long sleepers() {
    return ProcessHandle.allProcesses()
        .filter(process -> process.info().commandLine().orElse("").endsWith("/sleep 617"))
        .count();
  }

  private List<JobRequest.FileRequest> files(String... pathsAndTexts) {
    return IntStream.range(0, pathsAndTexts.length / 2)
        .mapToObj(i -> api.file(pathsAndTexts[2 * i], pathsAndTexts[2 * i + 1]))
        .toList();
  }

  private static String fromWindows(String text) {
    return "\uFEFF" + text.replace("\n", "\r\n");
  }

  private String logOfSuccess(long id) {
    api.await(id, JobState.SUCCEEDED);
    return api.log(id);
  }

  private String onlyResult(long id, String name) {
    Map<String, byte[]> results = api.results(id);
    assertThat(results.keySet()).singleElement().asString().endsWith(name);
    return new String(results.values().iterator().next(), UTF_8);
  }

  private byte[] stream(long id, String site, OutputKind kind) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    OutputPage page = new OutputPage(List.of(), 0, false);
    while (!page.ended()) {
      page =
          api.get("/jobs/" + id + "/output?wait=10&offset=" + page.next())
              .as(200, OutputPage.class);
      page.pieces().stream()
          .filter(piece -> piece.site().equals(site) && piece.stream() == kind)
          .forEach(piece -> bytes.writeBytes(Base64.getDecoder().decode(piece.base64())));
    }
    return bytes.toByteArray();
  }
}
