package io.gridspan.tests.portal;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Playwright;
import io.gridspan.core.agent.Report;
import io.gridspan.core.api.JobState;
import io.gridspan.core.probe.ProbeResult;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** Probes through the portal's API and pages. */
final class ProbesTest {
  @RegisterExtension static final SharedPortal PORTAL = new SharedPortal();

  private final Portal portal = PORTAL.get();

  private static long start(Api api, String sites) {
    return api.post("/probes", Api.request(sites, "seconds", 1)).json(201).get("id").asLong();
  }

  @Test
  void aProbeWhoseBuildFailsNamesTheCompiler() {
    Api api = portal.addUser("probe-unlucky", "USER").api();
    ScriptedSite site = ScriptedSite.online(api);
    long id = start(api, site.name + ":2");
    api.get("/probes/" + id + "/result").refused(409, "no measurements");

    site.claim(id).end(Report.Cause.BUILD_FAILED, 1, "the build failed at site " + site.name);
    api.await(id, JobState.FAILED);

    JsonNode hop = api.get("/probes/" + id).json(200).at("/result/hops/0");
    assertThat(hop.get("name").asString()).isEqualTo("compiler");
    assertThat(hop.get("site").asString()).isEqualTo(site.name);
    assertThat(api.send("GET", "/probes/" + id, null).expect(200).text())
        .contains("compiler at site " + site.name);
  }

  @Test
  void aRefusedProbeLeavesNothingBehind() {
    Api api = portal.addUser("probe-refused", "USER").api();
    String site = ScriptedSite.online(api).name;

    api.post("/probes", Api.request(site + ":1")).refused(400, "two ranks");
    api.post("/probes", Api.request(site + ":2", "seconds", -1)).refused(400, "from 1 to 3600");
    api.post("/probes", Api.request(site + ":60000")).refused(400, "ranks in a job");
    api.post("/probes", Api.request(new ScriptedSite(api).name + ":2")).refused(409, "is offline");
    api.post("/probes", Map.of()).refused(400, "choose the sites");

    for (String list : new String[] {"/probes", "/jobs", "/uploads"}) {
      assertThat(api.get(list).json(200).get("items")).as(list).isEmpty();
    }
  }

  @Test
  @Tag("long")
  void aButtonProbesTwoSitesAndTheirHistoryGrowsAndShrinks() {
    Portal.Account account = portal.addUser("probe-user", "USER");
    Api api = account.api();
    long first = start(api, "b:1 a:1");
    api.await(first, JobState.SUCCEEDED);

    try (Playwright playwright = Tab.startPlaywright();
        Tab tab = new Tab(Tab.startChromium(playwright), portal)) {
      tab.page().navigate("/probes");
      tab.logIn(account);
      tab.field("Quick, with fewer sizes").check();
      tab.checkPage();
      tab.press("Probe");
      assertThat(tab.at(".chart canvas")).hasCount(5);
      assertThat(tab.at("#paths tbody tr")).hasCount(3);
      assertThat(tab.at("#sites td[data-label=tcp_wmem]").first()).containsText("iB");
      tab.field("Which path").selectOption("Within b");
      tab.field("Whose ranks").selectOption("Site a");
      tab.checkPage();

      tab.link("a – b").click();
      assertThat(tab.at("#samples tbody tr")).hasCount(2);
      assertThat(tab.at(".chart canvas")).hasCount(2);
      tab.checkPage();
    }

    ProbeResult result = api.get("/probes/" + first + "/result").as(200, ProbeResult.class);
    String history = "/probes/history?from=b&to=a";
    assertThat(api.get(history).json(200).at("/items/1/latencySeconds").asDouble())
        .isPositive()
        .isEqualTo(result.path("a", "b").orElseThrow().fit().latencySeconds());
    assertThat(portal.addUser("probe-stranger", "USER").api().get(history).json(200).get("items"))
        .isEmpty();
    api.call("DELETE", "/jobs/" + first, null).expect(204);
    assertThat(api.get(history).json(200).get("items")).hasSize(1);
    api.get("/probes/" + first).refused(404, "no probe");
  }
}
