package io.gridspan.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gridspan.tests.support.Checkout;
import io.gridspan.tests.support.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** {@code trace summary}, {@code cut} and {@code convert}. */
final class TraceCommandsTest {
  private static final Path SHARED = Checkout.ROOT.resolveSibling("shared/traces");

  @RegisterExtension final Workspace here = new Workspace();

  @Test
  void aTraceIsConvertedCutAndSummarised() {
    here.write(
        "in.json",
        """
        [{"ph": "X", "name": "é", "pid": 1, "tid": 1, "ts": 5000000, "dur": 4000000},
         {"ph": "X", "name": "other rank", "pid": 2, "tid": 1, "ts": 6000000, "dur": 1000000}]
        """);

    trace("convert", "in.json", "--to", "otf2", "--out", "whole");
    trace("cut", "whole", "--from", "1", "--to", "2.5", "--ranks", "0", "--out", "part");

    here.command("otf2-print", "-Werror", "part/traces.otf2").run().succeeded();
    assertThat(summary("part").get("regions").toString())
        .isEqualTo("[{\"name\":\"é\",\"calls\":1,\"inclusive_seconds\":1.5}]");
    here.gridspan("trace", "cut", "whole", "--out", "part").run().failedSaying("--force");
  }

  @Test
  @Tag("long")
  void realTracesHaveTheirFiguresAndGiveLegalCutsAndExports() {
    assumeTrue(Files.isDirectory(SHARED), "there are no real traces in " + SHARED);
    int number = 0;
    for (Map.Entry<String, JsonNode> file :
        new JsonMapper().readTree(SHARED.resolve("expected.json")).properties()) {
      Path path = SHARED.resolve(file.getKey());
      JsonNode summary = summary(path);
      assertMatches(summary, file.getValue(), file.getKey());

      String part = "part" + ++number;
      double seconds = summary.get("duration_seconds").asDouble();
      trace("cut", path, "--from", seconds / 3, "--to", seconds / 1.1, "--out", part);
      assertThat(summary(part).get("calls").asLong()).as(file.getKey()).isPositive();
      if (summary.get("format").asString().equals("otf2")) {
        here.command("otf2-print", part + "/traces.otf2").run().succeeded();
      }
      trace("convert", path, "--to", "otf2", "--out", "export", "--force");
      here.command("otf2-print", "--silent", "export/traces.otf2").run().succeeded();
      assertThat(summary("export").get("calls")).as(file.getKey()).isEqualTo(summary.get("calls"));
    }
  }

  private static void assertMatches(JsonNode found, JsonNode expected, String file) {
    for (String field : List.of("format", "calls", "locations", "messages", "message_bytes")) {
      assertThat(found.get(field)).as("%s of %s", field, file).isEqualTo(expected.get(field));
    }
    for (int i = 0; i < expected.get("regions").size(); i++) {
      JsonNode wanted = expected.get("regions").get(i);
      JsonNode region = found.get("regions").get(i);
      double seconds = wanted.get("inclusive_seconds").asDouble();
      assertThat(region.get("name")).as(file).isEqualTo(wanted.get("name"));
      assertThat(region.get("calls")).as(file).isEqualTo(wanted.get("calls"));
      assertThat(region.get("inclusive_seconds").asDouble())
          .as(file)
          .isCloseTo(seconds, within(Math.max(1e-9, 1e-6 * seconds)));
    }
  }

  private JsonNode summary(Object path) {
    return new JsonMapper().readTree(trace("summary", "--json", path));
  }

  private String trace(Object... words) {
    return here.gridspan("trace").add(words).run().succeeded().out();
  }
}
