package io.gridspan.tests.portal;

import static io.gridspan.tests.portal.Repository.chrome;
import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.api.TraceRequest;
import io.gridspan.core.api.TraceState;
import io.gridspan.core.api.TraceView;
import io.gridspan.core.api.Visibility;
import io.gridspan.tests.support.Await;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The indexer's queue outlives the portal, and an index can always be made again. */
@Tag("long")
final class IndexerKillTest {
  private static final int CALLS = 1_000_000;

  @RegisterExtension final Workspace here = new Workspace();

  @Test
  void resumesAfterAKillAndRebuildsALostIndex() throws SQLException, IOException {
    Portal portal = new Portal(here, "local-sites =").brief().start();
    Repository repository = new Repository(portal.admin());
    Api api = repository.api();
    long early = repository.add(chrome("early", 2), Visibility.PRIVATE);
    String large =
        IntStream.range(0, CALLS)
            .mapToObj(
                i ->
                    "{\"ph\":\"X\",\"pid\":"
                        + i % 4
                        + ",\"tid\":0,\"ts\":"
                        + i
                        + ",\"dur\":1,\"name\":\"step\"}")
            .collect(Collectors.joining(",\n", "[", "]"));
    Object files =
        repository.files("a.json", large, "b.json", chrome("b", 2), "c.json", chrome("c", 3));

    List<TraceView> traces;
    try (Connection database = portal.database();
        Statement sql = database.createStatement()) {
      // No trace can become READY while this is held, however fast the machine is.
      database.setAutoCommit(false);
      sql.execute("lock table region_sets in share mode");
      traces =
          api.post("/traces", Map.of("files", files)).as(201, TraceRequest.Added.class).traces();
      long id = traces.get(0).id();
      assertThat(Await.until(Duration.ofSeconds(120), () -> repository.get(id).progress() > 0))
          .as("progress is shown")
          .isTrue();
      assertThat(repository.get(id).state()).isEqualTo(TraceState.INDEXING);
      assertThat(repository.get(traces.get(2).id()).state()).isEqualTo(TraceState.QUEUED);
      api.get("/traces/" + id + "/profile").refused(409, "still being indexed");
      portal.kill();
    }

    portal.start();
    assertThat(traces.stream().map(trace -> repository.await(trace.id()).execution().calls()))
        .containsExactly((long) CALLS, 4L, 6L);
    assertThat(repository.found("q=early")).containsExactly(early);
    assertThat(repository.found("region=step")).containsExactly(traces.get(0).id());
    assertThat(portal.file("scratch")).isEmptyDirectory();

    String profile = api.get("/traces/" + early + "/profile").expect(200).text();
    portal.stop();
    Files.move(portal.file("indexes"), here.path("lost"));
    portal.start();
    api.get("/traces/" + early + "/profile").refused(409, "indexed again");
    repository.await(early);
    assertThat(api.get("/traces/" + early + "/profile").expect(200).text()).isEqualTo(profile);
  }
}
