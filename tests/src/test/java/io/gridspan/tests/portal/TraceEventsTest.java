package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.gridspan.core.api.TraceView;
import io.gridspan.core.api.Visibility;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Machine-wide events, the notes on them, segments and exports, through the API. */
final class TraceEventsTest {
  @RegisterExtension static final SharedPortal PORTAL = new SharedPortal();

  @TempDir static Path scratch;
  private static Repository repository;
  private static Api owner;
  private static Api stranger;

  @BeforeAll
  static void addUsers() {
    owner = PORTAL.get().addUser("events-owner", "USER").api();
    stranger = PORTAL.get().addUser("events-stranger", "USER").api();
    repository = new Repository(owner);
  }

  @Test
  void eventsAreListedWholeOrInAWindowForAnyK() throws IOException {
    String ring = ring(Visibility.PRIVATE);
    String barriers = "?region=" + region(ring, "MPI_Barrier");
    assertThat(owner.get(ring + "/events.csv" + barriers).csv())
        .hasSize(11)
        .contains("MPI_Barrier,4,2,0.0028,0.0029,4,ranks 0-3");
    JsonNode window =
        owner.get(ring + "/events" + barriers + "&from=0.00285&to=0.0055&offset=1").json(200);
    assertThat(window.get("total").asInt()).isEqualTo(3);
    assertThat(window.findValuesAsString("number")).containsExactly("3", "4");
    owner.get(ring + "/events" + barriers + "&k=0").refused(400, "K must be from 1");

    // Six records of another region lie between the two starts: more than 1 × 2, fewer than 4 × 2.
    String call =
        "{\"ph\": \"X\", \"pid\": %d, \"tid\": 0, \"ts\": %d, \"dur\": 1, \"name\": \"%s\"}";
    List<String> calls =
        new ArrayList<>(List.of(call.formatted(0, 0, "far"), call.formatted(1, 50, "far")));
    List.of(10, 20, 30).forEach(time -> calls.add(call.formatted(0, time, "between")));
    String apart = "/traces/" + repository.add(calls.toString(), Visibility.PRIVATE);
    String far = apart + "/events?region=" + region(apart, "far");
    assertThat(owner.get(far).json(200).findValuesAsString("ranks")).containsExactly("0-1");
    assertThat(owner.get(far + "&k=1").json(200).findValuesAsString("ranks"))
        .containsExactly("0", "1");
  }

  @Test
  void notesAreFoundByThoseWhoSeeTheTrace() throws IOException {
    String ring = ring(Visibility.PRIVATE);
    long id = Long.parseLong(ring.substring("/traces/".length()));
    Object said =
        Map.of(
            "event", Map.of("region", region(ring, "MPI_Barrier"), "number", 3),
            "description", "=Späte Ankunft\r\nof the quokka",
            "keywords", List.of(" halo-wombat ", "", "halo-wombat"),
            "sources", List.of("RING.c:2", "https://example.org/ring.c#L2"));
    JsonNode note = owner.post(ring + "/notes", said).json(201);
    assertThat(owner.post(ring + "/notes", said).json(201).get("id")).isEqualTo(note.get("id"));
    assertThat(note.get("keywords")).hasSize(1);
    assertThat(note.get("sources").findValuesAsString("url"))
        .containsExactly(ring + "/source?path=src%2Fring.c#L2", "https://example.org/ring.c#L2");
    assertThat(owner.get(ring + "/notes.csv").csv().get(1))
        .contains(",MPI_Barrier,4,3,0.0038,0.0039,\"'=Späte Ankunft\nof the quokka\",halo-wombat,");

    for (String words : List.of("quokka", "SPATE+quok", "wombat+MPI_Barrier", "quokka+ring.c")) {
      assertThat(found(owner, words)).as(words).containsExactly(id);
      assertThat(found(stranger, words)).as(words).isEmpty();
    }
    assertThat(found(owner, "quokka+MPI_Send")).isEmpty();
    assertThat(found(owner, "%27%26%21")).isEmpty();
    assertThat(found(stranger, "")).doesNotContain(id);
    assertThat(repository.found("q=quokka")).containsExactly(id);

    owner.call("PATCH", ring, Map.of("visibility", "PUBLIC")).expect(200);
    assertThat(stranger.get("/traces/events.csv?q=quokka").csv()).hasSize(2);
    String path = ring + "/notes/" + note.get("id");
    owner.put(path, Map.of("description", "numbat")).expect(200);
    assertThat(found(owner, "quokka")).isEmpty();
    assertThat(found(stranger, "numbat")).containsExactly(id);
    owner.call("DELETE", path, null).expect(204);
    assertThat(found(owner, "numbat")).isEmpty();
    assertThat(repository.found("q=numbat")).isEmpty();
  }

  @Test
  void aTracesOwnerRemovesAStrangersNoteAndWrongNotesAreRefused() throws IOException {
    String ring = ring(Visibility.PUBLIC);
    String notes = ring + "/notes";
    Object event = Map.of("region", region(ring, "MPI_Send"), "number", 0);
    JsonNode note = stranger.post(notes, Map.of("event", event, "description", "bilby")).json(201);
    owner.call("DELETE", notes + "/" + note.get("id"), null).expect(204);

    owner.post(notes, Map.of("description", "x")).refused(400, "needs the event");
    owner
        .post(notes, Map.of("event", event, "description", " "))
        .refused(400, "needs a description");
    owner.post(notes, Map.of("event", event, "description", "x".repeat(4001))).refused(400, "4000");
    for (String source : List.of("other.c:1", "ring.c:0", "ftp://example.org/ring.c", "ing.c")) {
      owner.post(notes, Map.of("event", event, "sources", List.of(source))).refused(400, source);
    }
    Object beyond = Map.of("region", region(ring, "MPI_Send"), "number", 10);
    owner.post(notes, Map.of("event", beyond, "description", "x")).refused(400, "no event 10");
    assertThat(owner.get(notes).json(200)).isEmpty();

    owner.post(notes, Map.of("event", event, "description", "bilby")).expect(201);
    owner.call("DELETE", ring, null).expect(204);
    assertThat(found(owner, "bilby")).isEmpty();
  }

  @Test
  void segmentsAreCutByWindowEventOrRanks() throws IOException {
    String ring = ring(Visibility.PRIVATE);
    TraceView rounds = cut(ring, Map.of("from", 0.002, "to", "5e-3"));
    assertThat(rounds.execution().messages()).isEqualTo(3 * 4);
    assertThat(rounds.execution().seconds()).isCloseTo(0.003, within(1e-9));

    TraceView north = cut(ring, Map.of("ranks", "0-1", "name", "north alone"));
    assertThat(owner.get("/traces/" + north.id() + "/matrix.csv").csv())
        .hasSize(2)
        .endsWith("0,1,10,10240,north,north,1");

    Object event = Map.of("region", region(ring, "MPI_Barrier"), "number", 7);
    TraceView barrier = cut(ring, Map.of("event", event));
    assertThat(barrier.name()).endsWith(", event 7 of MPI_Barrier");
    assertThat(owner.get("/traces/" + barrier.id() + "/profile.csv").csv())
        .hasSize(3)
        .anyMatch(row -> row.startsWith("MPI_Barrier,4,0.0004,"));
    assertThat(owner.get(ring + "/segments").json(200)).hasSize(3);

    owner.post(ring + "/segments", Map.of("from", 1, "to", 0.5)).refused(400, "before it starts");
    owner.post(ring + "/segments", Map.of("ranks", "first")).refused(400, "like 0-3,8");
    owner.post(ring + "/segments", Map.of("event", event, "to", 1)).refused(400, "either");
  }

  @Test
  void exportsKeepTheProfileInEitherFormat() throws IOException {
    String trace = ring(Visibility.PRIVATE);
    List<String> profile = owner.get(trace + "/profile.csv").csv();
    for (String format : List.of("chrome", "otf2", "otf2")) {
      byte[] export = owner.get(trace + "/export?to=" + format).expect(200).bytes();
      TraceView again = repository.send(Map.of("files", repository.files("export", export))).get(0);
      assertThat(again.execution().format()).isEqualTo(format);
      trace = "/traces/" + again.id();
      assertThat(owner.get(trace + "/profile.csv").csv()).isEqualTo(profile);
    }
  }

  private static String ring(Visibility visibility) throws IOException {
    return "/traces/" + new RingTrace(4, 10, "work").addTo(repository, visibility, scratch);
  }

  private static int region(String trace, String name) {
    return owner.get(trace + "/profile?q=" + name).json(200).at("/items/0/region/id").asInt();
  }

  private static TraceView cut(String trace, Object request) {
    return repository.await(owner.post(trace + "/segments", request).as(201, TraceView.class).id());
  }

  private static List<Long> found(Api caller, String words) {
    JsonNode items = caller.get("/traces/events?q=" + words).json(200).get("items");
    return items.valueStream().map(note -> note.get("trace").asLong()).toList();
  }
}
