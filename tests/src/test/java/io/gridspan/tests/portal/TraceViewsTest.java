package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.api.Visibility;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The views' figures and tables, through the API, against those that a RingTrace must have. */
final class TraceViewsTest {
  @RegisterExtension static final SharedPortal PORTAL = new SharedPortal();
  private static final String WORK = "=work(\"é\", 1)";

  @TempDir static Path scratch;
  private static Repository repository;
  private static Api api;
  private static long id;
  private static String ring;

  @BeforeAll
  static void addTrace() throws IOException {
    api = PORTAL.get().addUser("views-user", "USER").api();
    repository = new Repository(api);
    id = new RingTrace(4, 10, WORK).addTo(repository, Visibility.PRIVATE, scratch);
    ring = "/traces/" + id;
  }

  @Test
  void theProfileIsSortedFilteredAndPaged() {
    assertThat(regions("")).containsExactly("main", WORK, "MPI_Barrier", "MPI_Recv", "MPI_Send");
    assertThat(regions("sort=name&q=mpi_&offset=1")).containsExactly("MPI_Recv", "MPI_Send");
    assertThat(regions("sort=Calls&ascending=true&limit=1")).containsExactly("main");
    assertThat(regions("sort=imbalance&limit=1")).containsExactly(WORK);
    assertThat(api.get(ring + "/profile.csv").csv())
        .hasSize(6)
        .startsWith(
            "region,calls,inclusive_seconds,exclusive_seconds,exclusive_share,mean_seconds,longest_seconds,imbalance,slowest_rank")
        .anyMatch(row -> row.startsWith("main,4,0.04,0.0224,"))
        .anyMatch(
            row ->
                row.startsWith("\"'=work(\"\"é\"\", 1)\",40,0.01,0.01,")
                    && row.endsWith(",0.0004,1.6,3"));
  }

  @Test
  void messagesAreCountedByTheirEndsAndSizes() {
    assertThat(api.get(ring + "/matrix.csv").csv())
        .endsWith(
            "0,1,10,10240,north,north,1",
            "1,2,10,20480,north,south,1",
            "2,3,10,30720,south,south,1",
            "3,0,10,40960,south,north,1");
    JsonNode halves = api.get(ring + "/matrix?cells=2").json(200);
    assertThat(halves.get("cells").findValuesAsString("bytes"))
        .containsExactly("10240", "20480", "40960", "30720");
    assertThat(halves.get("sites").findValuesAsString("firstRank")).containsExactly("0", "2");
    assertThat(api.get(ring + "/sizes.csv").csv())
        .endsWith("1024,2047,10,10240", "2048,4095,20,51200", "4096,8191,10,40960");
  }

  @Test
  void theTimelineIsDrawnToTheWidthThatIsAskedFor() {
    String secondRound = ring + "/timeline?from=0.001&to=0.002&pixels=100&first=1&count=1";
    JsonNode nested = api.get(secondRound).json(200);
    assertThat(boxes(nested, 0)).containsExactly("0-100 main");
    assertThat(boxes(nested, 1))
        .containsExactly("1-21 " + WORK, "60-62 MPI_Send", "63-70 MPI_Recv", "80-90 MPI_Barrier");
    assertThat(nested.get("arrows").findValuesAsString("bytes"))
        .containsExactlyInAnyOrder("1024", "2048");
    assertThat(boxes(api.get(secondRound + "&flat=true").json(200), 0))
        .startsWith("0-1 main", "1-21 " + WORK, "21-60 main");

    JsonNode calls = api.get(ring + "/calls?timeline=1&from=0.00185&to=0.00186").json(200);
    assertThat(calls.findValuesAsString("name")).containsExactly("main", "MPI_Barrier");
    assertThat(calls.at("/1/from").asDouble()).isEqualTo(0.0018);
  }

  @Test
  void thousandsOfTimelinesComeInParts() {
    String wide = "/traces/" + repository.add(Repository.chrome("wide", 2000), Visibility.PRIVATE);
    assertThat(api.get(wide + "/timelines").json(200)).hasSize(2000);
    JsonNode start = api.get(wide + "/timeline?count=2000&pixels=10&flat=true").json(200);
    assertThat(start.get("rows")).hasSize(start.get("next").asInt()).hasSizeBetween(512, 1999);
    JsonNode end = api.get(wide + "/timeline?first=1990&count=2000000000").json(200);
    assertThat(end.get("rows")).hasSize(10);
    assertThat(end.hasNonNull("next")).isFalse();
    assertThat(api.get(wide + "/matrix").json(200).get("cells")).isEmpty();
    assertThat(api.get(wide + "/sizes.csv").csv()).hasSize(1);
  }

  @Test
  void tracesAreComparedByTheNamesOfTheirRegions() {
    long other =
        repository.add(
            Repository.chrome("main", 2), Visibility.PRIVATE, "name=other", "system=@home");
    String both = "?id=" + id + "&id=" + other;
    assertThat(api.get("/traces/comparison.csv" + both).csv())
        .contains(
            "Duration (seconds),0.01,1",
            "Speed-up over the first,1,0.01",
            "Ranks,4,2",
            "System,,'@home");
    assertThat(api.get("/traces/comparison/regions.csv" + both + "&measure=calls").csv())
        .contains("main,4,2", "MPI_Barrier,40,2", "MPI_Send,40,");
    JsonNode bySecond = api.get("/traces/comparison/regions" + both + "&sort=1&limit=2").json(200);
    assertThat(bySecond.findValuesAsString("name")).containsExactly("main", "MPI_Barrier");
    assertThat(bySecond.get("total").asInt()).isEqualTo(5);
    api.get("/traces/comparison/regions" + both + "&sort=2").refused(400, "from 0 to 1");
    api.get("/traces/comparison?id=" + id + "&id=" + id).refused(400, "from 2 to 16");
  }

  @Test
  void wrongRequestsAreToldWhy() {
    Map.of(
            "/profile?sort=size", "no measure 'size'",
            "/profile?offset=-1", "offset",
            "/matrix?sender=4", "from 0 to 3",
            "/timeline?from=2&to=1", "end after it starts",
            "/timeline?from=NaN", "end after it starts",
            "/timeline?pixels=100000", "width",
            "/timeline?first=-1", "first timeline",
            "/calls?timeline=4&from=0&to=1", "from 0 to 3",
            "/events.csv?region=99", "region",
            "/export?to=slog", "chrome or otf2")
        .forEach((path, cause) -> api.get(ring + path).refused(400, cause));

    Object files = repository.files("cut-short.json", "[{\"ph\": \"X\", \"ts\": 1, \"na");
    long broken = repository.send(Map.of("files", files)).get(0).id();
    api.get("/traces/" + broken + "/profile").refused(409, "cut-short.json");
    assertThat(api.send("GET", "/traces/" + broken, null).expect(200).text())
        .contains("cannot be read")
        .doesNotContain("Profile");
  }

  private static List<String> regions(String query) {
    return api.get(ring + "/profile?" + query).json(200).findValuesAsString("name");
  }

  private static List<String> boxes(JsonNode picture, int lane) {
    Map<Integer, String> names = new HashMap<>();
    picture.get("regions").forEach(r -> names.put(r.get("id").asInt(), r.get("name").asString()));
    JsonNode numbers = picture.at("/rows/0/lanes/" + lane);
    List<String> boxes = new ArrayList<>();
    for (int at = 0; at < numbers.size(); at += 3) {
      boxes.add(
          numbers.get(at)
              + "-"
              + numbers.get(at + 1)
              + " "
              + names.get(numbers.get(at + 2).asInt()));
    }
    return boxes;
  }
}
