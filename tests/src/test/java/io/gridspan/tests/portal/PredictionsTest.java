package io.gridspan.tests.portal;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Playwright;
import io.gridspan.core.api.JobState;
import io.gridspan.core.api.Visibility;
import io.gridspan.tests.support.Checkout;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Predictions from the API and from a trace's page. */
final class PredictionsTest {
  @RegisterExtension static final SharedPortal PORTAL = new SharedPortal();
  private static final Path GRID = Checkout.ROOT.resolve("tests/src/test/resources/slow-grid.json");
  private static final String ALTERNATE = "a: 0,2\nb: 1,3\n";

  @TempDir Path scratch;

  private long addRing(Api api) throws IOException {
    return new RingTrace(4, 10, "work").addTo(new Repository(api), Visibility.PRIVATE, scratch);
  }

  @Test
  void predictsFromAProbeInTheRequest() throws IOException {
    Api api = PORTAL.get().addUser("predictor", "USER").api();
    String path = "/traces/" + addRing(api) + "/prediction";
    JsonNode grid = new JsonMapper().readTree(GRID);

    JsonNode prediction =
        api.post(path, Api.request("a:2 b:2", "probeResult", grid, "placement", ALTERNATE))
            .json(200);
    // Each round crosses with its messages, and again with its barrier.
    assertThat(prediction.at("/expected/seconds").asDouble()).isBetween(2000.0, 2001.0);
    assertThat(prediction.at("/expected/bytes").asLong()).isEqualTo(10 * (1 + 2 + 3 + 4) * 1024);
    assertThat(prediction.at("/suggested/bytes").asLong()).isEqualTo(10 * (1 + 3) * 1024);

    api.post(path, Api.request("a:2 b:2")).refused(400, "give either probe");
    api.post(path, Api.request("a:2 b:2", "probe", 999_999)).refused(404, "no probe");
    api.post(path, Api.request("a:2 b:3", "probeResult", grid)).refused(400, "trace has 4 ranks");
    api.post(path, Api.request("a:2 b:2", "probeResult", Map.of())).refused(400, "format");
  }

  @Test
  @Tag("long")
  void theTracesPagePredictsFromAStoredProbeAndFromAFile() throws IOException {
    Portal.Account account = PORTAL.get().addUser("page-predictor", "USER");
    Api api = account.api();
    long trace = addRing(api);
    JsonNode probe = api.post("/probes", Api.request("a:1 b:1", "seconds", 1)).json(201);
    api.await(probe.get("id").asLong(), JobState.SUCCEEDED);

    try (Playwright playwright = Tab.startPlaywright();
        Tab tab = new Tab(Tab.startChromium(playwright), PORTAL.get())) {
      tab.page().navigate("/traces/" + trace);
      tab.logIn(account);
      assertThat(tab.field("Ranks at b")).hasValue("2");
      tab.button("Predict").click();
      assertThat(tab.at("#forecast tbody tr").first()).containsText("As placed");

      tab.at("#predict-file").setInputFiles(GRID);
      assertThat(tab.field("Ranks at b")).hasValue("2");
      tab.at("#predict-placement").fill(ALTERNATE);
      tab.button("Predict").click();
      assertThat(tab.at("#forecast tbody tr").last()).containsText("Suggested2,000 s");
      assertThat(tab.download("Download the placement"))
          .isIn("a: 0,3\nb: 1-2\n", "a: 1-2\nb: 0,3\n");
      tab.checkPage();

      tab.expectFailure("400");
      tab.field("Ranks at b").fill("1");
      tab.at("#predict-placement").fill("");
      tab.button("Predict").click();
      assertThat(tab.alert()).containsText("the trace has 4 ranks");
    }
  }
}
