package io.gridspan.tests.portal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.ProcessId;
import io.gridspan.core.api.JobState;
import io.gridspan.core.api.JobView;
import io.gridspan.tests.support.Await;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** A job's trace enters the repository by itself, however the job ends. */
final class RecordedJobsTest {
  private static final String RING =
      """
      #include <stdio.h>
      #include <unistd.h>
      #include "gridspan.h"
      int main(int count, char **words) {
          int rank, size, word = 0;
          MPI_Init(&count, &words);
          MPI_Comm_rank(MPI_COMM_WORLD, &rank);
          MPI_Comm_size(MPI_COMM_WORLD, &size);
          gridspan_region_begin("ring");
          for (int i = 0; i < 10; i++)
              MPI_Sendrecv_replace(&word, 1, MPI_INT, (rank + 1) % size, 0, MPI_ANY_SOURCE, 0,
                                   MPI_COMM_WORLD, MPI_STATUS_IGNORE);
          gridspan_region_end("ring");
          FILE *own = fopen("gridspan-trace.zip", "w");
          fputs("mine", own);
          fclose(own);
          MPI_Barrier(MPI_COMM_WORLD);
          if (rank == 0 && words[1][0] == 'a') MPI_Abort(MPI_COMM_WORLD, 5);
          if (rank == 0) puts("waiting"), fflush(stdout);
          if (words[1][0] != 'e') gridspan_region_begin("paused"), pause();
          return MPI_Finalize();
      }
      """;

  /** Every rank passes a word to the next, once a guest is among them. */
  private static final String WITH_A_GUEST =
      """
      #include <gridspan.h>
      int main(int count, char **words) {
          int rank, word = 0;
          MPI_Init(&count, &words);
          MPI_Comm comm = MPI_COMM_WORLD;
          gridspan_members members;
          do gridspan_update(&comm, &members);
          while (members.portable == 0);
          MPI_Comm_rank(comm, &rank);
          gridspan_region_begin("ring");
          MPI_Sendrecv_replace(&word, 1, MPI_INT, (rank + 1) % 4, 0, (rank + 3) % 4, 0, comm,
                               MPI_STATUS_IGNORE);
          gridspan_region_end("ring");
          return MPI_Finalize();
      }
      """;

  @RegisterExtension static final SharedPortal PORTAL = new SharedPortal();

  @RegisterExtension final Workspace here = new Workspace();
  private final Api api = PORTAL.get().admin();

  @Test
  void aFailedJobsTraceHasItsMetadataAndClashesWithNoResult() {
    JobView job = api.await(submit("abort now"), JobState.FAILED);

    JsonNode metadata = indexed(job).get("metadata");
    assertThat(metadata.get("system").asString()).isEqualTo("a + b");
    assertThat(metadata.get("application").asString()).isEqualTo("ring");
    assertThat(metadata.get("languages").asString()).isEqualTo("C");
    assertThat(metadata.get("allocated-processors").asString()).isEqualTo("3");
    assertThat(metadata.get("processors").asString()).matches("[1-9][0-9]*");
    assertThat(metadata.get("communication-libraries").asString()).matches("Open MPI [0-9.]+");
    assertThat(metadata.get("arguments").asString()).isEqualTo("'abort now'");
    assertThat(metadata.get("description").asString()).contains("MPI_Abort");
    assertThat(api.get("/traces/" + job.trace() + "/sources").expect(200).text())
        .contains("ring.c");
    Map<String, byte[]> results = api.results(job.id());
    assertThat(results.get("gridspan-trace.zip")).startsWith('P', 'K');
    assertThat(results.get("site-a/gridspan-trace.zip")).asString().isEqualTo("mine");
  }

  @Test
  @Tag("long")
  void soHasOneThatSucceedsOrIsCancelledAndItOutlivesItsJob() {
    here.write("ring.c", RING);
    String printed =
        api.into(here.gridspan("submit", "--site", "a:2", "--site", "b:1", "--trace"))
            .add("ring.c", "--", "end")
            .run()
            .succeeded()
            .out();
    JobView whole = api.await(Long.parseLong(printed.strip()), JobState.SUCCEEDED);
    assertThat(api.into(here.gridspan("status", whole.id())).run().succeeded().out())
        .containsPattern("trace:? +" + whole.trace() + "\n");
    api.call("DELETE", "/jobs/" + whole.id(), null).expect(204);
    assertThat(indexed(whole).at("/metadata/outcome").asString()).isEqualTo("succeeded");

    long id = submit("pause");
    assertThat(Await.sparingly(Duration.ofMinutes(3), () -> api.log(id).contains("waiting")))
        .isTrue();
    api.post("/jobs/" + id + "/cancel", null).expect(200);
    assertThat(indexed(api.await(id, JobState.CANCELLED)).at("/metadata/outcome").asString())
        .isEqualTo("cancelled");
  }

  @Test
  @Tag("long")
  void theAgentRecoversWhatAKilledSupervisorHadStored() throws IOException {
    long id = submit("pause");
    assertThat(Await.sparingly(Duration.ofMinutes(3), () -> pausedPart().isPresent())).isTrue();
    String seat = Files.readAllLines(pausedPart().orElseThrow().resolve("supervisor")).get(0);
    ProcessHandle supervisor = ProcessId.parse(seat).flatMap(ProcessId::handle).orElseThrow();
    assertThat(supervisor.destroyForcibly()).isTrue();

    JsonNode trace = indexed(api.await(id, JobState.FAILED));
    assertThat(trace.at("/metadata/description").asString()).startsWith("The job ended early");
  }

  @Test
  @Tag("long")
  void anElasticJobsTraceHasItsFixedRanksAndTheirMessages() throws IOException {
    Object files = List.of(api.file("ring.c", WITH_A_GUEST));
    long id = api.submit("a:2 b:1", "files", files, "elastic", true, "trace", true);
    api.await(id, JobState.RUNNING);
    String link = api.invitation(id);
    try (Crowd crowd = new Crowd(link)) {
      crowd.join();
      assertThat(indexed(api.await(id, JobState.SUCCEEDED), 2).at("/execution/ranks").asInt())
          .isEqualTo(3);
    }
  }

  /** The first site's folder of the job whose three ranks are on record as paused. */
  private static Optional<Path> pausedPart() {
    try (Stream<Path> parts = Files.list(PORTAL.get().file("sites/a/parts"))) {
      for (Path part : parts.toList()) {
        Path records = part.resolve("trace/traces.records");
        if (Files.exists(records)
            && Files.readString(records, ISO_8859_1).split("paused", -1).length > 3) {
          return Optional.of(part);
        }
      }
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private long submit(String how) {
    return api.submit(
        "a:2:openmpi b:1:openmpi",
        "files",
        List.of(api.file("ring.c", RING)),
        "arguments",
        List.of(how),
        "trace",
        true);
  }

  private JsonNode indexed(JobView job) {
    return indexed(job, 30);
  }

  private JsonNode indexed(JobView job, int messages) {
    assertThat(job.trace()).as("the trace of %s", job).isNotNull();
    String path = "/traces/" + job.trace();
    Await.sparingly(Duration.ofMinutes(3), () -> api.get(path).json(200).hasNonNull("execution"));
    JsonNode trace = api.get(path).json(200);
    assertThat(trace.at("/execution/messages").asInt(0)).as("%s", trace).isEqualTo(messages);
    assertThat(trace.at("/execution/sites").toString()).isEqualTo("[\"a\",\"b\"]");
    return trace;
  }
}
