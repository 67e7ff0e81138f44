package io.gridspan.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gridspan.tests.support.Checkout;
import io.gridspan.tests.support.Link;
import io.gridspan.tests.support.Programs;
import io.gridspan.tests.support.Result;
import io.gridspan.tests.support.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** {@code gridspan predict}, on a link of 100 s, beside which this machine's speed is nothing. */
final class PredictTest {
  private static final Path GRID = Checkout.ROOT.resolve("tests/src/test/resources/slow-grid.json");

  @RegisterExtension final Workspace here = new Workspace();

  private Result predict(Object trace, int ranks, Object... options) {
    Stream<Object> line =
        Stream.of(
            "predict", trace, "--probe", GRID, "--site", "a:" + ranks, "--site", "b:" + ranks);
    return here.gridspan(Stream.concat(line, Stream.of(options)).toArray()).run();
  }

  private static JsonNode json(Result result) {
    return new JsonMapper().readTree(result.succeeded().out());
  }

  private long bytesAcross(String program, String... options) {
    here.job("a:2:openmpi b:2:openmpi")
        .with((Object[]) options)
        .running(program)
        .whole()
        .run()
        .succeeded();
    List<Link> links = Link.parse(here.read("stats.json"));
    assertThat(links).hasSize(2);
    return links.stream().mapToLong(Link::payloadBytes).sum();
  }

  @Test
  void predictsARecordedJobAndSuggestsAPlacementThatRunApplies() {
    String program = Programs.c("far_partners");
    here.job("one:4:openmpi").with("--trace", "trace").running(program).whole().run().succeeded();

    JsonNode prediction = json(predict("trace", 2, "--json", "--placement-out", "best"));
    assertThat(prediction.at("/expected/seconds").asDouble()).isBetween(1000.0, 1099.0);
    assertThat(prediction.at("/expected/bytes").asLong()).isEqualTo(4_000_000);
    assertThat(prediction.at("/suggested/bytes").asLong()).isZero();
    assertThat(predict("trace", 2, "--placement", "best").succeeded().out())
        .containsPattern("Lost to the wide area +0.0%")
        .contains("No better placement");

    assertThat(bytesAcross(program)).isCloseTo(4_000_000, withinPercentage(1));
    assertThat(bytesAcross(program, "--placement", "best")).isLessThan(1000);
    predict("trace", 2, "--placement-out", "trace/traces.otf2").failedSaying("part of a trace");
    predict("trace", 3).exitedWith(2).failedSaying("the trace has 4 ranks, and the sites have 6");
  }

  @Test
  @Tag("long")
  void everyKindOfRecordedCallFindsItsPartners() {
    here.job("one:4:openmpi")
        .with("--trace", "trace")
        .running(Programs.c("recorded"), "all")
        .whole()
        .run()
        .succeeded();

    JsonNode prediction = json(predict("trace", 2, "--json"));
    assertThat(prediction.get("notes").toString()).doesNotContain("not in the trace", "skipped");
    assertThat(prediction.get("oneSiteSeconds").asDouble())
        .isCloseTo(prediction.get("recordedSeconds").asDouble(), withinPercentage(1));
  }

  @Test
  @Tag("long")
  void saysWhatIsWrongWithItsInput() {
    here.write(
        "calls.json", "[{\"ph\": \"X\", \"name\": \"f\", \"pid\": 1, \"ts\": 0, \"dur\": 1}]");
    here.write("wrong", "a: 0\nc: 1\n");

    predict("calls.json", 1).exitedWith(1).failedSaying("calls.json: it has no messages");
    predict("calls.json", 1, "--site", "c:1").exitedWith(2).failedSaying("probe has no site c");
    predict("calls.json", 1, "--placement", "wrong").exitedWith(2).failedSaying("wrong: line 2");
    here.gridspan("predict", "calls.json", "--probe", "wrong", "--site", "a:1")
        .run()
        .failedSaying("cannot read the probe wrong");
  }

  @ParameterizedTest
  @Tag("long")
  @CsvSource({
    "otf2/ping-pong-papi, 1, compression",
    "otf2/stencil4d-32, 16, compression",
    "otf2/mpi-openmp-threads, 2, compression",
    "otf2/lammps-eztrace, 2, receive is not in the trace",
    "paje/smpi-halo.trace, 4, compression"
  })
  void replaysWhatOtherToolsRecorded(String name, int ranks, String note) {
    Path trace = Checkout.ROOT.resolveSibling("shared/traces").resolve(name);
    assumeTrue(Files.exists(trace), "there is no " + trace);

    JsonNode prediction = json(predict(trace, ranks, "--json"));
    assertThat(prediction.get("oneSiteSeconds").asDouble())
        .isCloseTo(prediction.get("recordedSeconds").asDouble(), withinPercentage(5));
    assertThat(prediction.at("/expected/seconds").asDouble()).isGreaterThan(100);
    assertThat(prediction.get("notes").toString()).contains(note).doesNotContain("skipped");
  }
}
