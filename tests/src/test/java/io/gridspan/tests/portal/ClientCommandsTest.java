package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.api.JobState;
import io.gridspan.tests.support.Checkout;
import io.gridspan.tests.support.Command;
import io.gridspan.tests.support.Result;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** submit, status, logs, cancel and download, as a user types them. */
final class ClientCommandsTest {
  private static final Path JOB = Checkout.SOURCES.resolve("c/job.c");
  private static final Path HEADER = Checkout.SOURCES.resolve("c/assertions.h");

  @RegisterExtension static final SharedPortal PORTAL = new SharedPortal();
  @RegisterExtension final Workspace here = new Workspace();
  private final Api api = PORTAL.get().admin();

  private Command gridspan(Object... words) {
    return api.into(here.gridspan(words));
  }

  @Test
  void waitPrintsEachStreamAndGivesTheJobsStatus() {
    Result result =
        gridspan("submit", "--site", "a:1:openmpi", "--site", "b:2:mpich", "--wait", JOB, HEADER)
            .add("--env", "GREETING", "--", "describe", "two words", "größe", "--wait", "")
            .env("GREETING", "good day")
            .run()
            .passedOn(3);
    assertThat(result.out())
        .contains("rank 0 runs openmpi", "rank 2 runs mpich")
        .contains("with good day and [two words] [größe] [--wait] []\n")
        .doesNotContain("complains", "gridspan:");
    assertThat(result.err()).contains("rank 2 complains\n").doesNotContain("rank 0 runs");

    Result aborted =
        gridspan("submit", "--site", "a:1", "--site", "b:1", JOB, HEADER, "--wait")
            .add("--", "abort", 1, 42)
            .run();
    assertThat(aborted.exitedWith(42).err()).contains("FAILED", "rank 1 at site b");
  }

  @Test
  void aFolderAnArchiveAndStandardInputGoInAndResultsComeBack() throws IOException {
    byte[] noise = new byte[3 << 20];
    new Random(1).nextBytes(noise);
    here.write("app/Makefile", "copy: src/copy.c\n\tmpicc src/copy.c -o copy\n");
    here.write(
        "app/src/copy.c",
        """
        #include <mpi.h>
        #include <stdlib.h>
        int main(int argc, char **argv) {
            MPI_Init(&argc, &argv);
            int failed = system("mkdir out && cat >'out/größe 1' && cat noise && cp noise out");
            MPI_Finalize();
            return failed != 0;
        }
        """);
    here.write("words.txt", "for rank 0");
    Files.write(here.path("noise"), noise);
    here.command("tar", "-czf", "data.tar.gz", "noise").run().succeeded();

    String id =
        gridspan(
                "submit",
                "--site",
                "a:1",
                "--name",
                "a copy",
                "--stdin",
                "words.txt",
                "app",
                "data.tar.gz")
            .run()
            .succeeded()
            .out();
    assertThat(id).matches("\\d+\n");
    id = id.strip();
    for (String how : new String[] {"--follow", ""}) {
      api.into(
              here.command(
                  "sh", "-c", "\"$0\" logs " + id + " " + how + " >printed", Checkout.SCRIPT))
          .run()
          .succeeded();
      assertThat(Files.mismatch(here.path("printed"), here.path("noise"))).isEqualTo(-1);
    }
    assertThat(gridspan("status", id).run().succeeded().out())
        .startsWith("SUCCEEDED\n")
        .contains("a copy");
    assertThat(gridspan("download", id, "my results").run().succeeded().out())
        .contains("my results/out/größe 1\n");
    // By a shell, since this Java's locale may not know the name.
    assertThat(here.command("sh", "-c", "cat my*/out/gr*").run().out()).isEqualTo("for rank 0");
    assertThat(here.path("my results/out/noise")).hasBinaryContent(noise);
    gridspan("cancel", id).run().exitedWith(1).failedSaying("job " + id);
  }

  @Test
  @Tag("long")
  void aPlacementMovesRanksAndTheirInput() {
    here.write("placement", "a: 1\nb: 0,2\n");
    here.write("input", "abc");
    Object[] line = {"submit", "--site", "a:1", "--site", "b:2", "--placement", "placement", JOB};
    Command reading = gridspan(line).add(HEADER, "--stdin", "input", "--trace", "--wait");
    assertThat(reading.add("--", "read").run().passedOn(3).out())
        .contains("rank 0 read 3 bytes", "rank 1 read 0 bytes");
    Result aborted = gridspan(line).add(HEADER, "--wait", "--", "abort", 1, 42).run();
    assertThat(aborted.exitedWith(42).err()).contains("rank 1 at site a");
    assertThat(gridspan(line).add("--elastic").run().exitedWith(2).err())
        .contains("an elastic job takes no placement");
  }

  @Test
  void compilerErrorsNameTheirSites() {
    here.write("bad.c", "int main(void) { return missing; }\n");
    Result result = gridspan("submit", "--site", "a:1", "--site", "b:1", "--wait", "bad.c").run();
    assertThat(result.status()).isPositive();
    assertThat(result.out()).isEmpty();
    assertThat(result.err())
        .contains("the build at site a", "the build at site b", "bad.c:1", "FAILED");
  }

  @Test
  void aJobOutlivesItsWaiterUntilItIsCancelled() {
    Running waiter =
        gridspan("submit", "--site", "a:1", "--site", "b:1", "--wait", JOB, HEADER, "--", "linger")
            .start();
    String id = waiter.await("submitted job (\\d+)").group(1);
    waiter.await("rank 1 has process id");
    here.command("kill", "-INT", waiter.handle().pid()).run().succeeded();
    assertThat(waiter.finish().exitedWith(130).err()).contains("'gridspan cancel " + id + "'");

    Running follower = gridspan("logs", id, "--follow").start();
    assertThat(gridspan("status", id).run().succeeded().out()).startsWith("RUNNING\n");
    gridspan("download", id, "early").run().exitedWith(1).failedSaying("is RUNNING");
    gridspan("cancel", id).run().succeeded();
    assertThat(follower.finish().succeeded().out()).containsOnlyOnce("rank 1 has process id");
    assertThat(api.job(Long.parseLong(id)).state()).isEqualTo(JobState.CANCELLED);
    gridspan("cancel", id).run().succeeded();
  }

  @Test
  void refusalsNameTheirCauseAndLeaveNoUpload() throws IOException {
    Api user = PORTAL.get().addUser("typist", "USER").api();
    api.call("PATCH", "/users/typist", Map.of("quotaBytes", 1 << 20)).expect(200);
    Files.write(here.path("large"), new byte[20 << 20]);
    user.into(here.gridspan("submit", "--site", "nowhere:1", JOB)).run().failedSaying("nowhere");
    user.into(here.gridspan("submit", "--site", "a:1", JOB, "large")).run().failedSaying("quota");
    assertThat(user.get("/uploads").json(200).get("items")).isEmpty();

    gridspan("status", 999_999).run().exitedWith(1).failedSaying("999999");
    for (Object file : new Object[] {JOB, "large"}) {
      gridspan("submit", "--site", "a:1", file)
          .env("GRIDSPAN_TOKEN", "hush")
          .run()
          .exitedWith(1)
          .failedSaying("token");
    }
    gridspan("status", 1).env("GRIDSPAN_URL", "").run().exitedWith(2).failedSaying("GRIDSPAN_URL");
  }
}
