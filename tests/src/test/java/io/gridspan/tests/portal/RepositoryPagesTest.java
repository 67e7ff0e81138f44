package io.gridspan.tests.portal;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static io.gridspan.tests.portal.Repository.chrome;
import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.api.Visibility;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The repository's forms and lists, in Chromium. */
@Tag("long")
final class RepositoryPagesTest {
  @RegisterExtension static final SharedPortal PORTAL = new SharedPortal();
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();
  private static final String MARKUP = "<marquee>&amp;${7*7}[[x]]{y}#%";

  @RegisterExtension final Workspace here = new Workspace();

  private Tab tab;
  private Repository repository;

  @AfterEach
  void closeTab() {
    tab.close();
  }

  @Test
  void uploadsWithASavedLayerAndAMetadataFileThenEditsAndDeletes() {
    logIn("page-uploader");
    open("/traces/descriptions");
    tab.link("New system").click();
    tab.field("Name").fill(MARKUP);
    tab.field("Clock frequency").fill("2 GHz");
    check();
    tab.press("Save");
    assertThat(tab.link(MARKUP)).isVisible();
    check();

    open("/traces/new");
    tab.press("Add to the repository");
    assertThat(tab.alert()).containsText("choose the files");
    tab.choose("run.json", chrome("work", 2));
    tab.field("Metadata file").setInputFiles(here.write("bad.meta", "application = heat\noops"));
    tab.field("Choose source files").setInputFiles(here.write("a b&c.c", "int a;\n" + MARKUP));
    tab.field("Name").fill(MARKUP);
    tab.field("Other metadata").fill("compiler = gcc\nflags: -O2");
    tab.field("System").fill(MARKUP);
    assertThat(tab.field("Clock frequency")).hasAttribute("placeholder", "2 GHz");
    tab.press("Add to the repository");
    assertThat(tab.alert()).containsText("the metadata file, line 2");
    check();
    tab.field("Metadata file").setInputFiles(here.write("good.meta", "application = heat"));
    tab.press("Add to the repository");
    tab.at("#timeline").waitFor();
    long id = Long.parseLong(tab.page().url().replaceAll(".*/", ""));
    assertThat(repository.get(id).metadata())
        .isEqualTo(
            Map.of(
                "name",
                MARKUP,
                "system",
                MARKUP,
                "clock",
                "2 GHz",
                "application",
                "heat",
                "compiler",
                "gcc",
                "flags",
                "-O2"));
    tab.link("a b&c.c").click();
    assertThat(tab.at("#L2")).hasText(MARKUP);
    check();

    open("/traces/" + id + "/edit");
    tab.field("Choose source files").setInputFiles(here.write("b.c", "int b;"));
    tab.press("Attach");
    tab.link("b.c").waitFor();
    tab.press("Remove a b&c.c");
    assertThat(tab.at("[role=status].note")).containsText("is removed");
    tab.field("Clock frequency").fill("");
    tab.field("Other metadata").fill("words alone");
    tab.field("Public").check();
    tab.press("Save");
    assertThat(tab.alert()).containsText("other metadata, line 1");
    tab.field("Other metadata").fill("compiler = clang");
    check();
    tab.press("Save");
    tab.at("#timeline").waitFor();
    assertThat(repository.get(id).metadata())
        .isEqualTo(
            Map.of("name", MARKUP, "system", MARKUP, "application", "heat", "compiler", "clang"));
    assertThat(repository.get(id).visibility()).isEqualTo(Visibility.PUBLIC);
    assertThat(tab.at("#about .files a")).hasText(new String[] {"b.c"});

    open("/traces?id=" + id);
    tab.at("[data-list=system] a").click();
    assertThat(tab.at("#conditions b").first()).hasText(MARKUP);
    assertThat(tab.at("#total")).hasText("1 trace");
    tab.at("#tick-all").check();
    tab.press("Delete");
    assertThat(tab.at("h2")).hasText("No trace matches");
    assertThat(repository.usedBytes()).isZero();
  }

  @Test
  void importsAFolderDrillsDownGathersAndDownloads() throws IOException {
    logIn("page-searcher");
    here.write(
        "runs/gridspan.meta",
        "experiment = Strong scaling\nlanguages = C, Fortran\nnetwork = InfiniBand");
    here.write("runs/README", "no trace");
    for (int ranks = 1; ranks <= 6; ranks++) {
      here.write("runs/heat-" + ranks + ".json", chrome("step" + ranks, ranks));
      here.write(
          "runs/heat-" + ranks + ".json.meta",
          "application = heat\nsystem = " + (ranks > 2 ? "Kestrel" : "Owl"));
    }
    open("/traces/new");
    tab.field("Choose a folder").setInputFiles(here.path("runs"));
    tab.press("Add to the repository");
    assertThat(tab.at("#outcome")).containsText("6 traces added");
    assertThat(tab.at("#outcome")).containsText("runs/README");
    repository.found("where=owner:page-searcher").forEach(repository::await);
    tab.link("Show the traces").click();
    assertThat(tab.at("[data-list=system] a")).hasText(new String[] {"Kestrel 4", "Owl 2"});
    check();

    open("/traces?limit=2");
    tab.link("Kestrel 4").click();
    assertThat(tab.at("[data-list=system] a")).hasText(new String[] {"Kestrel 4"});
    tab.at("#search summary").click();
    tab.field("Ranks: from").fill("4");
    tab.field("Calls the region").fill("step*");
    tab.press("Search");
    assertThat(tab.at("#total")).hasText("3 traces");
    tab.link("Next").click();
    assertThat(tab.at("#results .lead a")).hasCount(1);
    String shared = "/traces?where=system:Kestrel&limit=2&minRanks=4&region=step*";
    assertThat(tab.page().url()).endsWith(shared + "&cursor=2");
    check();

    open(shared);
    tab.at("#tick-all").check();
    tab.press("Add to a virtual experiment");
    assertThat(tab.alert()).containsText("needs a name");
    tab.field("Virtual experiment").fill(MARKUP);
    tab.field("Virtual experiment").press("Enter");
    assertThat(tab.at("h1")).hasText(MARKUP);
    assertThat(tab.at("#total")).hasText("2 traces");
    check();
    tab.field("Tick runs/heat-5.json").check();
    tab.press("Take out of this experiment");
    assertThat(tab.at("#total")).hasText("1 trace");
    tab.at("#tick-all").check();
    Path archive = tab.page().waitForDownload(() -> tab.button("Download").click()).path();
    assertThat(Repository.unzip(Files.readAllBytes(archive)))
        .hasSize(2)
        .containsValue(chrome("step6", 6));

    tab.link("Edit").click();
    tab.field("Name").fill("Largest runs");
    check();
    tab.press("Save");
    tab.link("Experiments").click();
    assertThat(tab.link("Largest runs")).isVisible();
    assertThat(tab.link("Strong scaling")).isVisible();
    check();
  }

  private void logIn(String name) {
    Portal.Account account = PORTAL.get().addUser(name, "USER");
    repository = new Repository(account.api());
    tab = new Tab(CHROMIUM.get(), PORTAL.get());
    tab.expectFailure("status of 400");
    open("/traces");
    tab.logIn(account);
  }

  private void open(String path) {
    tab.page().navigate(path);
  }

  private void check() {
    tab.checkPage();
  }
}
