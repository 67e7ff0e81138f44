package io.gridspan.tests.portal;

import static io.gridspan.core.api.Visibility.PRIVATE;
import static io.gridspan.core.api.Visibility.PUBLIC;
import static io.gridspan.tests.portal.Repository.chrome;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** Words, lists, ranges and pages of a search, and that none of them shows a private trace. */
final class TraceSearchTest {
  @RegisterExtension static final SharedPortal PORTAL = new SharedPortal();

  /** Keeps other classes' public traces out. */
  private static final String OURS = "where=owner:searcher&";

  private static Repository own;
  private static Repository other;
  private static long heat;
  private static long wave;
  private static long secret;
  private static long broken;

  @BeforeAll
  static void fill() {
    own = new Repository(PORTAL.get().addUser("searcher", "USER").api());
    other = new Repository(PORTAL.get().addUser("search-other", "USER").api());
    heat =
        own.add(
            chrome("exchangeHalo", 2),
            PUBLIC,
            "name=Wärme",
            "system=Hawk",
            "application=heat",
            "languages=C, Fortran",
            "experiment=scaling",
            "compiler=gcc 12");
    wave =
        own.add(
            chrome("fft_3d", 8),
            PUBLIC,
            "name=Wave",
            "system=Hawk",
            "application=wave",
            "languages=C++",
            "description=A spectral solver");
    secret =
        own.add(
            chrome("zebra_kernel", 16),
            PRIVATE,
            "name=Zebra",
            "system=HAWK",
            "application=zebracode",
            "experiment=scaling",
            "zebrakey=zebra");
    broken =
        own.send(Map.of("files", own.files("broken.json", "[{\"ph\": \"X\", \"ts"))).get(0).id();
  }

  @Test
  void findsByWordsWhateverTheirCaseAndAccents() {
    assertThat(own.found(OURS + "q=WARME")).containsExactly(heat);
    assertThat(own.found(OURS + "q=spectr+hawk")).containsExactly(wave);
    assertThat(own.found(OURS + "q=halo")).containsExactly(heat);
    assertThat(own.found(OURS + "q=c%2B%2B")).containsExactly(wave);
    assertThat(own.found(OURS + "q=MPI_Barrier")).containsExactly(secret, wave, heat);
    assertThat(own.found(OURS + "q=spectral+halo")).isEmpty();
  }

  @Test
  void takesOperatorsAndQuotesForText() {
    for (String words : List.of("wave' | 'heat", "wave:* & !x", "\\", "%", "');--", "wave\0x")) {
      Answer answer = own.api().get("/traces?" + OURS + "q=" + URLEncoder.encode(words, UTF_8));
      if (words.contains("\0")) {
        answer.refused(400, "q");
      } else {
        assertThat(answer.json(200).get("total").asInt()).as(words).isZero();
      }
    }
  }

  @Test
  void listsOnlyTheValuesThatStillMatch() {
    assertThat(counts(own, OURS, "application"))
        .isEqualTo(Map.of("heat", 1, "wave", 1, "zebracode", 1));
    assertThat(counts(own, OURS, "system").values()).containsExactly(3);
    assertThat(counts(own, OURS, "compiler")).isEqualTo(Map.of("gcc 12", 1));

    String narrowed = OURS + "where=system:hawk&where=languages:fortran";
    assertThat(own.found(narrowed)).containsExactly(heat);
    assertThat(counts(own, narrowed, "application")).isEqualTo(Map.of("heat", 1));
    assertThat(counts(own, narrowed, "languages")).isEqualTo(Map.of("C", 1, "Fortran", 1));
    assertThat(counts(own, narrowed, "ranks")).isEqualTo(Map.of("2", 1));
    assertThat(own.found(OURS + "where=state:failed")).containsExactly(broken);
  }

  @Test
  void findsByRangesAndRegions() {
    assertThat(own.found(OURS + "minRanks=2&maxRanks=8")).containsExactly(wave, heat);
    assertThat(own.found(OURS + "minRanks=9")).containsExactly(secret);
    assertThat(own.found(OURS + "minSeconds=1&maxSeconds=1&minMpi=24&maxMpi=26")).hasSize(3);
    assertThat(own.found(OURS + "maxSeconds=0.9")).isEmpty();
    assertThat(own.found(OURS + "minMpi=26")).isEmpty();
    assertThat(own.found(OURS + "region=FFT_3D&region=MPI_*")).containsExactly(wave);
    assertThat(own.found(OURS + "region=fft")).isEmpty();
  }

  @Test
  void pagesThroughEveryOrder() {
    List<Long> seen = new ArrayList<>();
    for (String cursor = "0"; !cursor.equals("null"); ) {
      JsonNode page = own.search(OURS + "sort=-ranks&limit=3&cursor=" + cursor);
      assertThat(page.get("total").asInt()).isEqualTo(4);
      page.get("items").forEach(item -> seen.add(item.get("id").asLong()));
      cursor = page.get("next").toString();
    }
    assertThat(seen).containsExactly(secret, wave, heat, broken);
    assertThat(own.found(OURS + "sort=ranks")).containsExactly(heat, wave, secret, broken);
    assertThat(own.found(OURS + "sort=name")).containsExactly(broken, heat, wave, secret);
    assertThat(own.found(OURS + "cursor=999999999999999999")).isEmpty();
  }

  @Test
  void namesWhatIsWrongWithASearch() {
    own.api().get("/traces?minRanks=9&maxRanks=2").refused(400, "least number of ranks");
    own.api().get("/traces?minSeconds=0,5").refused(400, "duration", "'0,5'");
    own.api().get("/traces?system=Hawk").refused(400, "no parameter 'system'");
    own.api().get("/traces?where=Hawk").refused(400, "KEY:VALUE");
    own.api().get("/traces?sort=colour").refused(400, "sort must be");
    Answer page = own.api().send("GET", "/traces?minSeconds=soon", null).expect(400);
    assertThat(page.text()).contains("must be a number", "value=\"soon\"");
  }

  @Test
  void showsAPrivateTraceInNoResultCountListOrDownload() {
    long experiment = own.get(heat).experiment();
    long gathered =
        own.api()
            .post("/experiments", Map.of("name", "picks", "virtual", true, "visibility", PUBLIC))
            .json(201)
            .get("id")
            .asLong();
    for (long trace : List.of(heat, secret)) {
      own.api().put("/experiments/" + gathered + "/traces/" + trace, null).expect(204);
    }

    assertThat(other.found(OURS)).containsExactly(wave, heat);
    assertThat(counts(other, OURS, "system")).isEqualTo(Map.of("Hawk", 2));
    assertThat(counts(other, OURS, "visibility")).isEqualTo(Map.of("public", 2));
    for (String query :
        List.of(
            "q=zebra",
            "region=zebra*",
            "where=zebrakey:zebra",
            "id=" + secret,
            OURS + "minRanks=16")) {
      assertThat(own.found(query)).as(query).containsExactly(secret);
      assertThat(other.search(query).toString())
          .as(query)
          .isEqualTo("{\"items\":[],\"next\":null,\"total\":0,\"facets\":[]}");
    }
    for (long id : List.of(experiment, gathered)) {
      assertThat(own.found("in=" + id)).containsExactly(secret, heat);
      assertThat(other.api().get("/experiments/" + id).json(200).get("traces").asInt()).isOne();
      assertThat(other.archive("in=" + id).keySet())
          .isNotEmpty()
          .allMatch(path -> path.startsWith(heat + "-"));
    }
    for (String path :
        List.of(
            "/traces?" + OURS,
            "/traces?in=" + gathered,
            "/api/v1/traces?" + OURS,
            "/api/v1/traces.csv?" + OURS)) {
      assertThat(own.api().send("GET", path, null).expect(200).text())
          .containsIgnoringCase("zebra");
      assertThat(other.api().send("GET", path, null).expect(200).text())
          .doesNotContainIgnoringCase("zebra");
    }
    other.api().get("/traces.zip?id=" + heat + "&id=" + secret).refused(404, "trace " + secret);
    String theirs =
        "/experiments/"
            + other
                .api()
                .post("/experiments", Map.of("name", "bait", "virtual", true))
                .json(201)
                .get("id");
    other.api().put(theirs + "/traces/" + secret, null).refused(404, "trace " + secret);
  }

  @Test
  void followsEveryChangeAtOnce() {
    long trace = other.add(chrome("work", 1), PUBLIC, "keywords=mayfly", "experiment=brief");
    String experiment = "/experiments/" + other.get(trace).experiment();
    assertThat(own.found("q=mayfly")).containsExactly(trace);

    other.api().call("PATCH", "/traces/" + trace, Map.of("visibility", PRIVATE)).expect(200);
    assertThat(own.search("q=mayfly").get("total").asInt()).isZero();
    own.api().get(experiment).expect(404);

    other
        .api()
        .call("PATCH", "/traces/" + trace, Map.of("metadata", Map.of("keywords", "cicada")))
        .expect(200);
    other.api().call("PATCH", experiment, Map.of("name", "briefer")).expect(200);
    assertThat(other.found("q=mayfly")).isEmpty();
    assertThat(other.found("q=briefer&where=keywords:cicada&where=experiment:briefer"))
        .containsExactly(trace);

    other.api().call("DELETE", "/traces/" + trace, null).expect(204);
    assertThat(other.search("where=keywords:cicada").get("total").asInt()).isZero();
  }

  private static Map<String, Integer> counts(Repository repository, String query, String list) {
    return repository
        .search(query)
        .get("facets")
        .valueStream()
        .filter(facet -> facet.get("key").asString().equals(list))
        .flatMap(facet -> facet.get("values").valueStream())
        .collect(
            Collectors.toMap(
                value -> value.get("value").asString(), value -> value.get("count").asInt()));
  }
}
