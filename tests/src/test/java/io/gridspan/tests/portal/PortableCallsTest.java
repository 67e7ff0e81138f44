package io.gridspan.tests.portal;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.api.JobRequest;
import io.gridspan.tests.support.Checkout;
import io.gridspan.tests.support.RandomDigests;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Ranks of {@code gridspan worker} do what fixed ranks do, in one job with both MPIs. */
final class PortableCallsTest {
  private static final int SEED = Integer.getInteger("gridspan.seed", 1);
  private static final int STEPS = Integer.getInteger("gridspan.steps", 150);
  private static final int FIXED = 3;
  private static final int GUESTS = 2;
  private static final int NUMBERS = 50_000;
  private static final String WORD = "two \"wörds\" \\ $HOME";

  @RegisterExtension static final SharedPortal PORTAL = new SharedPortal();

  @RegisterExtension final Workspace here = new Workspace();
  private final Api api = PORTAL.get().admin();

  @Test
  void guestsGetWhatAPlainMpiGivesAndReadAndPrint() throws IOException {
    compare(SEED, 30);
  }

  @Test
  @Tag("long")
  void alsoInALongerRun() throws IOException {
    compare(SEED + 1, STEPS);
  }

  private void compare(int seed, int steps) throws IOException {
    List<String> arguments = List.of("" + GUESTS, "" + seed, "" + steps, WORD);
    ElasticJob job = new ElasticJob(api, "a:2:openmpi b:1:mpich", files(), "arguments", arguments);
    here.atEnd(job::close);
    Running worker = here.gridspan("worker", job.link(), "--cores", GUESTS).start();
    List<String> wanted = RandomDigests.ofPlainMpi(here, FIXED + GUESTS, seed, steps);

    job.awaitLog("guest at rank");
    String log = job.logOfSuccess();
    worker.finish().succeeded();
    assertThat(RandomDigests.in(log)).as(log).hasSize(FIXED + GUESTS).isEqualTo(wanted);
    long sum = (long) NUMBERS * (NUMBERS + 1) / 2;
    for (int rank = FIXED; rank < FIXED + GUESTS; rank++) {
      assertThat(log)
          .containsOnlyOnce("guest at rank %d read %d and got [%s]\n".formatted(rank, sum, WORD))
          .containsOnlyOnce("guest at rank %d complains\n".formatted(rank));
    }
  }

  private List<JobRequest.FileRequest> files() throws IOException {
    List<JobRequest.FileRequest> files = new ArrayList<>();
    try (DirectoryStream<Path> sources =
        Files.newDirectoryStream(
            Checkout.SOURCES.resolve("c"), "{portable_calls.c,assertions.h,random.c,random_*.h}")) {
      for (Path source : sources) {
        files.add(api.file(source.getFileName().toString(), Files.readAllBytes(source)));
      }
    }
    String numbers =
        IntStream.rangeClosed(1, NUMBERS).mapToObj(Integer::toString).collect(joining("\r\n"));
    files.add(api.file("data/numbers.txt", numbers));
    return files;
  }
}
