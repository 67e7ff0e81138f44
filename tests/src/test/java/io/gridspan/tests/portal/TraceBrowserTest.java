package io.gridspan.tests.portal;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Mouse;
import com.microsoft.playwright.options.BoundingBox;
import com.microsoft.playwright.options.FilePayload;
import io.gridspan.core.api.Visibility;
import io.gridspan.core.trace.Progress;
import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.files.Traces;
import io.gridspan.core.trace.index.Summary;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The repository and the views in Chromium, with traces whose names are markup and formulas. */
final class TraceBrowserTest {
  @RegisterExtension static final SharedPortal PORTAL = new SharedPortal();
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();
  private static final String MARKUP = "=<marquee>&amp;${7*7}[[x]]";
  private static final String CELL = "\"'" + MARKUP + "\"";
  private static final Pattern TRACE_PAGE = Pattern.compile("/traces/[0-9]+$");

  /** Where the timelines' names end on a wide screen. */
  private static final int NAMES_PIXELS = 190;

  private static Portal.Account user;
  private static Repository repository;

  @TempDir Path scratch;
  private Tab tab;

  @BeforeAll
  static void addUser() {
    user = PORTAL.get().addUser("trace-viewer", "USER");
    repository = new Repository(user.api());
  }

  @BeforeEach
  void logIn() {
    tab = new Tab(CHROMIUM.get(), PORTAL.get());
    tab.page().navigate("/traces/new");
    tab.logIn(user);
  }

  @AfterEach
  void closeTab() {
    tab.close();
  }

  @Test
  void uploadsDrillsDownZoomsCutsAndDownloads() throws IOException {
    String chrome = Repository.chrome("other", 2);
    repository.add(
        chrome, Visibility.PRIVATE, "keywords=dunnart", "system=Lark", "application=ring");
    repository.add(
        chrome, Visibility.PRIVATE, "keywords=dunnart", "system=Wren", "application=fft");
    upload();
    drillDown();
    zoomToThreeRounds();

    tab.at("#cut-ranks").fill("0-1");
    tab.field("Segment’s name").fill("three rounds");
    tab.press("Cut a segment");
    assertThat(tab.at("h1")).hasText("three rounds");
    assertThat(profileRow("MPI_Barrier").locator("td").first()).hasText("6");
    assertThat(tab.download("Profile as CSV"))
        .contains("\r\n" + CELL + ",6,0.0009,0.0009,0.15,", ",0.1,0.0001,");
    tab.checkPage();

    for (String link : new String[] {"Download", "Export as Chrome JSON"}) {
      Path file = tab.page().waitForDownload(() -> tab.link(link).click()).path();
      try (Trace segment = Traces.open(file, link, scratch, Progress.IGNORED)) {
        Summary summary = Summary.of(segment);
        assertThat(summary.format().word()).isEqualTo(link.equals("Download") ? "otf2" : "chrome");
        assertThat(summary.locations()).isEqualTo(2);
        assertThat(summary.calls()).isEqualTo(2 * (1 + 3 * 4));
      }
    }
  }

  private void upload() throws IOException {
    byte[] zip = new RingTrace(4, 10, MARKUP).zip(scratch);
    tab.field("Choose files").setInputFiles(new FilePayload("ring.zip", "application/zip", zip));
    tab.field("Name").fill(MARKUP);
    tab.field("Keywords").fill("dunnart");
    tab.field("System").fill("Wren");
    tab.field("Application").fill("ring");
    tab.press("Add to the repository");
    tab.page().waitForURL(TRACE_PAGE);
    assertThat(profileRow(MARKUP).locator("td").first()).hasText("40");
  }

  private void drillDown() {
    tab.page().navigate("/traces");
    tab.field("Words").fill("dunnart");
    tab.press("Search");
    assertThat(tab.at("#total")).hasText("3 traces");
    assertThat(tab.at("[data-list=application] a")).hasText(new String[] {"ring 2", "fft 1"});
    tab.link("Wren 2").click();
    assertThat(tab.at("#total")).hasText("2 traces");
    tab.link("ring 1").click();
    assertThat(tab.at("#total")).hasText("1 trace");
    assertThat(tab.at("[data-list=format] a")).hasCount(1);
    tab.link(MARKUP).click();
    assertThat(tab.at("h1")).hasText(MARKUP);
  }

  /** Drags along the axis from just before the third round to just before the sixth. */
  private void zoomToThreeRounds() {
    assertThat(tab.at(".legend")).containsText(MARKUP);
    Locator axis = tab.at(".axis");
    axis.scrollIntoViewIfNeeded();
    BoundingBox box = axis.boundingBox();
    Mouse mouse = tab.page().mouse();
    mouse.move(x(box, 0.195), box.y + 15);
    mouse.down();
    mouse.move(x(box, 0.495), box.y + 15);
    mouse.up();
    tab.page().waitForURL(Pattern.compile("from=0.0019.*to=0.0049"));
    assertThat(Double.parseDouble(tab.at("#cut-from").inputValue()))
        .isCloseTo(0.00195, within(2e-5));
    assertThat(tab.at(".timeline")).hasAttribute("aria-busy", "false");

    // At 2.85 ms, on rank 0's second lane, the picture and the index must both have a barrier.
    double share = (2.85 - 1.95) / 3;
    BoundingBox lanes = tab.at(".lanes canvas").boundingBox();
    assertThat(colourAt(x(lanes, share) - lanes.x, 26)).isEqualTo(legendColour("MPI_Barrier"));
    mouse.click(x(lanes, share), lanes.y + 32);
    assertThat(tab.at("#picked")).containsText("MPI_Barrier Start 2.800 ms, End 2.900 ms");
  }

  @Tag("long")
  @Test
  void describesFindsAndCutsAnEvent() throws IOException {
    long id = new RingTrace(4, 10, MARKUP).addTo(repository, Visibility.PRIVATE, scratch);
    tab.page().navigate("/traces/" + id);
    profileRow(MARKUP).getByText("Events").click();
    tab.page().waitForURL(Pattern.compile("region="));
    assertThat(tab.at("#events")).hasAttribute("aria-busy", "false");
    assertThat(tab.at("#event-count")).hasText("10 events");
    tab.at("#events tbody tr").nth(3).getByText("Describe").click();
    tab.field("Description").fill(MARKUP + " potoroo");
    tab.field("Keywords").fill(MARKUP);
    tab.field("Source references").fill("nowhere.c:2");
    tab.expectFailure("400");
    tab.press("Save the note");
    assertThat(tab.alert()).containsText("nowhere.c");
    tab.field("Source references").fill("ring.c:2");
    tab.press("Save the note");
    assertThat(tab.at("#notes .said")).hasText(MARKUP + " potoroo");
    assertThat(tab.download("Notes as CSV"))
        .contains(CELL + ",4,3,", "\"'" + MARKUP + " potoroo\"," + CELL);
    tab.checkPage();

    tab.link("Search all notes").click();
    tab.field("Words").fill("potoroo");
    tab.press("Search");
    tab.page().waitForURL(Pattern.compile("q=potoroo"));
    tab.checkPage();
    tab.link("Event 3 of " + MARKUP).click();
    Locator chosen = tab.at("#events tr[aria-current=true]");
    assertThat(chosen.locator("th")).hasText("3");
    assertThat(tab.at(".shade")).isVisible();
    chosen.getByText("Cut").click();
    assertThat(tab.at("h1")).containsText("event 3 of " + MARKUP);
    assertThat(profileRow(MARKUP).locator("td").first()).hasText("4");
    tab.checkPage();
  }

  @Tag("long")
  @Test
  void comparesTracesAndZoomsThemTogetherByKeys() throws IOException {
    long few = new RingTrace(4, 10, MARKUP).addTo(repository, Visibility.PRIVATE, scratch);
    long many = new RingTrace(8, 20, MARKUP).addTo(repository, Visibility.PRIVATE, scratch);
    tab.page().navigate("/traces?id=" + few + "&id=" + many + "&sort=ranks");
    tab.at("#tick-all").check();
    tab.press("Compare");
    tab.page().waitForURL(Pattern.compile("/traces/comparison"));
    tab.page().navigate("/traces/comparison?id=" + few + "&id=" + many);

    Locator work =
        tab.at("#regions tbody tr").filter(new Locator.FilterOptions().setHasText(MARKUP));
    assertThat(work).containsText(Pattern.compile("10 ms.*40 ms.*\\+300"));
    assertThat(tab.at(".legend").last()).containsText(MARKUP);
    tab.at(".lanes").first().press("+");
    tab.page().waitForURL(Pattern.compile("from=0.005&to=0.015"));
    assertThat(tab.at(".sizes tbody").last().locator("tr")).hasCount(3);
    tab.at(".matrix canvas").last().focus();
    tab.page().keyboard().press("ArrowRight");
    tab.page().keyboard().press("ArrowRight");
    assertThat(tab.at("#tip")).containsText("20 messages");
    tab.checkPage();
  }

  private Locator profileRow(String region) {
    return tab.at("#profile tbody tr").filter(new Locator.FilterOptions().setHasText(region));
  }

  private static double x(BoundingBox canvas, double share) {
    return canvas.x + NAMES_PIXELS + share * (canvas.width - NAMES_PIXELS);
  }

  private Object colourAt(double x, double y) {
    String read =
        "c => `rgb(${c.getContext('2d').getImageData(%d, %d, 1, 1).data.slice(0, 3).join(', ')})`";
    return tab.at(".lanes canvas").evaluate(read.formatted((int) x, (int) y));
  }

  private Object legendColour(String region) {
    return tab.at(".legend [title=" + region + "] .swatch")
        .evaluate("s => s.style.backgroundColor");
  }
}
