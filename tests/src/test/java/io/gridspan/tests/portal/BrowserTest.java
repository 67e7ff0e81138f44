package io.gridspan.tests.portal;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.zxing.BinaryBitmap;
import com.google.zxing.DecodeHintType;
import com.google.zxing.RGBLuminanceSource;
import com.google.zxing.ReaderException;
import com.google.zxing.common.HybridBinarizer;
import com.google.zxing.qrcode.QRCodeReader;
import com.microsoft.playwright.Keyboard;
import com.microsoft.playwright.Locator;
import io.gridspan.core.api.JobRequest;
import io.gridspan.core.api.JobState;
import io.gridspan.core.guest.TunnelMessage;
import io.gridspan.tests.support.Await;
import io.gridspan.tests.support.Checkout;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The pages, in Chromium, against a portal that runs real jobs. */
final class BrowserTest {
  @RegisterExtension static final SharedPortal PORTAL = new SharedPortal();
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();
  private static final String MARKUP = "<marquee>&amp;${7*7}[[x]]";

  private static Portal.Account user;

  private Tab tab;

  @BeforeAll
  static void addUser() {
    user = PORTAL.get().addUser("browser-user", "USER");
  }

  @BeforeEach
  void openTab() {
    tab = new Tab(CHROMIUM.get(), PORTAL.get());
  }

  @AfterEach
  void closeTab() {
    tab.close();
  }

  @Test
  void submitsToTwoSitesWatchesLiveAndDownloadsTheResult() throws IOException {
    open("/jobs/new");
    tab.field("Choose files")
        .setInputFiles(Checkout.ROOT.resolve("tests/src/test/c/staged_result.c"));
    tab.field("Arguments").fill("'" + MARKUP + " é' browser-waits");
    tab.field("Job name").fill(MARKUP);
    tab.at("[data-site=a] [name=ranks]").fill("1");
    tab.at("[data-site=b] [name=mpi]").selectOption("mpich");
    tab.press("Submit the job");
    long job = tab.job();

    Locator output = tab.at("#output");
    for (int rank = 0; rank < 3; rank++) {
      assertThat(
              output
                  .locator("[data-site=" + (rank == 0 ? "a]" : "b]"))
                  .getByText("rank " + rank + " of 3 got " + MARKUP + " é"))
          .isVisible();
    }
    assertThat(tab.at("#state")).hasText("Running");
    assertThat(tab.at("h1")).containsText(MARKUP);
    try (Tab dashboard = new Tab(CHROMIUM.get(), PORTAL.get())) {
      dashboard.page().navigate("/");
      dashboard.logIn(user);
      assertThat(dashboard.at("#picture .link")).hasCount(1);
      assertThat(dashboard.at("#links")).containsText(MARKUP);
      dashboard.checkPage();
    }

    // The job ends while the page cannot reach the portal.
    tab.expectFailure("ERR_INTERNET_DISCONNECTED");
    tab.page().context().setOffline(true);
    assertThat(tab.at("#connection")).containsText("does not answer");
    assertThat(Await.until(Duration.ofMinutes(1), () -> atSiteA("browser-waits").isPresent()))
        .isTrue();
    Files.createFile(atSiteA("browser-waits").orElseThrow().resolveSibling("go"));
    user.api().await(job, JobState.SUCCEEDED);
    tab.page().context().setOffline(false);

    assertThat(tab.at("#state")).hasText("Succeeded");
    assertThat(output).containsText("done");
    assertThat(tab.at("#connection")).isEmpty();
    assertThat(output.textContent().lines())
        .containsExactlyInAnyOrderElementsOf(user.api().log(job).lines().toList());
    assertThat(tab.download("the sum é.txt")).isEqualTo("3\n");
    assertThat(tab.at("#totals")).containsText("b → a");
    assertThat(tab.at("#rate-chart canvas")).isVisible();
    tab.checkPage();
    tab.page().navigate("/jobs?state=SUCCEEDED");
    assertThat(tab.link("#" + job + " " + MARKUP)).isVisible();
    tab.checkPage();
  }

  @Test
  @Tag("long")
  void runsExamplesInOneClick() {
    open("/jobs/new");
    for (String example : List.of("Hello in Fortran", "Hello in C++")) {
      tab.page().navigate("/jobs/new");
      tab.press("Run " + example);
      assertThat(tab.at("#output")).containsText("4 ranks answered");
    }
    tab.page().navigate("/jobs/new");
    tab.press("Run Traffic on a ring");
    assertThat(tab.at("#totals")).containsText("MiB");
    tab.press("Cancel");
    assertThat(tab.at("#state")).hasText("Cancelled");
  }

  @Test
  @Tag("long")
  void theWorkloadsRunInOneClickAndShowTheirPictures() {
    open("/jobs/new");
    for (String example : List.of("Liquid crystal", "Flow over a cavity")) {
      tab.page().navigate("/jobs/new");
      tab.press("Run " + example);
      assertThat(tab.at("#state")).hasText("Succeeded");
      assertThat(tab.at("#output")).containsText(Pattern.compile("on 4 ranks[^$]*elapsed: "));
      assertThat(tab.at("#preview img")).hasJSProperty("naturalWidth", 960);
      tab.checkPage();
      tab.page()
          .screenshot(
              new com.microsoft.playwright.Page.ScreenshotOptions()
                  .setFullPage(true)
                  .setPath(Path.of("/tmp/wl/" + example.charAt(0) + ".png"))); // SHOT
    }
  }

  @Test
  @Tag("long")
  void theFormTakesAPlacementAndNamesAWrongOne() {
    open("/jobs/new");
    tab.field("Choose files").setInputFiles(Checkout.ROOT.resolve("docs/examples/hello.c"));
    tab.page().getByText("Environment, compiler flags and more").click();
    tab.field("Placement of ranks").fill("a: 1,3\nb: 0,1");
    tab.expectFailure("400");
    tab.press("Submit the job");
    assertThat(tab.alert()).containsText("line 2: rank 1 is at site a already");
    tab.page()
        .screenshot(
            new com.microsoft.playwright.Page.ScreenshotOptions()
                .setFullPage(true)
                .setPath(Path.of("/tmp/wl/form.png"))); // SHOT
    tab.field("Placement of ranks").fill("a: 1,3\nb: 0,2");
    tab.press("Submit the job");
    user.api().await(tab.job(), JobState.SUCCEEDED);
    assertThat(tab.at("#output [data-site=b]").getByText("4 ranks answered")).isVisible();
    assertThat(tab.at("dd:has-text('a: 1,3') div")).hasText(new String[] {"a: 1,3", "b: 0,2"});
    tab.page()
        .screenshot(
            new com.microsoft.playwright.Page.ScreenshotOptions()
                .setFullPage(true)
                .setPath(Path.of("/tmp/wl/placed.png"))); // SHOT
  }

  @Test
  @Tag("long")
  void showsAnElasticJobsInvitationGuestsAndPreview() throws Exception {
    ScriptedGateway gateway = new ScriptedGateway(user.api(), MARKUP);
    open("/jobs/" + gateway.job);
    String link = gateway.link();
    assertThat(tab.at("#invitation")).hasText(link);
    assertThat(tab.at("#guests")).containsText("can return wrong numbers");
    assertThat(tab.at("#guests")).containsText("Nobody is attached");
    assertThat(scan(tab.at("#qr").screenshot())).isEqualTo(link);

    ScriptedGateway.Guest guest = gateway.attach(MARKUP);
    assertThat(tab.at("#attached")).containsText(MARKUP);
    for (int width : new int[] {20, 900}) {
      ByteArrayOutputStream picture = new ByteArrayOutputStream();
      ImageIO.write(new BufferedImage(width, 10, BufferedImage.TYPE_INT_RGB), "png", picture);
      gateway.part.result("preview.png", picture.toByteArray()).expect(204);
      assertThat(tab.at("#preview img")).hasJSProperty("naturalWidth", width);
    }
    tab.checkPage();
    tab.press("Remove guest " + guest.id());
    assertThat(gateway.hear()).isEqualTo(new TunnelMessage.Remove(guest.id()));
    assertThat(tab.at("#guests")).containsText("Nobody is attached");

    tab.press("Revoke");
    assertThat(tab.at("#guests")).containsText("The link is revoked");
    tab.press("New link");
    assertThat(tab.at("#invitation")).not().hasText(link);
    try (Tab lender = new Tab(CHROMIUM.get(), PORTAL.get())) {
      lender.page().navigate("/");
      lender.logIn(PORTAL.get().addUser("browser-lender", "GUEST"));
      assertThat(lender.at("h1")).hasText("Lend this machine");
      assertThat(lender.link("Join job " + gateway.job)).hasCount(0);
      tab.press("List for all accounts");
      assertThat(lender.link("Join job " + gateway.job))
          .hasAttribute("href", URI.create(gateway.link()).getPath());
      lender.checkPage();
    }
    gateway.part.succeed();
    assertThat(tab.at("#guests")).isHidden();
    assertThat(tab.at("#preview img")).isVisible();
  }

  private static String scan(byte[] screenshot) throws IOException, ReaderException {
    BufferedImage image = ImageIO.read(new ByteArrayInputStream(screenshot));
    int width = image.getWidth();
    int[] pixels = image.getRGB(0, 0, width, image.getHeight(), null, 0, width);
    var light = new RGBLuminanceSource(width, image.getHeight(), pixels);
    // The search for a code in a scene misses some perfect ones, and this picture holds no more.
    return new QRCodeReader()
        .decode(
            new BinaryBitmap(new HybridBinarizer(light)), Map.of(DecodeHintType.PURE_BARCODE, true))
        .getText();
  }

  @Test
  void showsEachSitesCompilerErrorsAndDeletesTheJob() {
    open("/jobs/new");
    tab.choose(MARKUP + ".c", "#error " + MARKUP + "\n");
    tab.checkPage();
    tab.press("Submit the job");
    long job = tab.job();
    assertThat(tab.field("Compiler messages of site a")).containsText("#error " + MARKUP);
    assertThat(tab.field("Compiler messages of site b")).containsText("#error " + MARKUP);
    assertThat(tab.at("#state")).hasText("Failed");
    tab.checkPage();

    // The page may ask about the job once more before the browser has left it.
    tab.expectFailure("404");
    tab.press("Delete");
    assertThat(tab.at("main")).containsText("Job " + job + " is deleted");
    user.api().get("/jobs/" + job).expect(404);
  }

  @Test
  @Tag("long")
  void submitsByKeyboardAlone() {
    Keyboard keys = tab.page().keyboard();
    tab.page().navigate("/jobs/new");
    tab.tabTo(tab.field("User name"));
    keys.type(user.name());
    keys.press("Tab");
    keys.type(user.password() + "\n");
    assertThat(tab.button("Submit the job")).isEnabled();

    keys.press("Tab");
    assertThat(tab.link("Skip to the content")).isFocused();
    keys.press("Enter");
    keys.press("Tab");
    assertThat(tab.link("Jobs").last()).isFocused();
    tab.tabTo(tab.field("Choose files"));
    tab.tabTo(tab.field("Installed program"));
    keys.type("echo");
    keys.press("Tab");
    keys.type("typed at {site}");
    tab.tabTo(tab.field("Run at site a"));
    keys.press("Space");
    tab.tabTo(tab.button("Submit the job"));
    keys.press("Enter");
    long job = tab.job();
    assertThat(tab.at("#output")).hasText("typed at b typed at b");

    tab.tabTo(tab.button("Run again"));
    keys.press("Enter");
    assertThat(tab.at("h1")).not().containsText("#" + job + " ");
    assertThat(tab.at("#output")).hasText("typed at b typed at b");
  }

  @Test
  void refusedJobKeepsItsFormAndUploads(@TempDir Path folder) throws IOException {
    Path project = Files.createDirectories(folder.resolve("project/data")).getParent();
    Files.writeString(project.resolve("Makefile"), "all:\n\tcp data/in.txt made.txt\n");
    Files.writeString(project.resolve("data/in.txt"), "from the folder\n");
    open("/jobs/new");
    tab.press("Submit the job");
    assertThat(tab.alert()).containsText("there is nothing to run");

    tab.field("Choose a folder").setInputFiles(project);
    tab.field("Installed program").fill("sh");
    tab.field("Arguments").fill("-c 'cat made.txt -; echo $WORD'");
    tab.field("Run at site b").uncheck();
    tab.at("[data-site=a] [name=ranks]").fill("1");
    tab.field("Time limit").fill("2");
    tab.at("summary").click();
    tab.field("Environment").fill("WORD=two words");
    tab.field("Standard input").fill("absent.txt");
    tab.expectFailure("400");
    tab.press("Submit the job");
    assertThat(tab.alert()).containsText("'absent.txt' is not one of the job's files");
    assertThat(tab.alert()).isFocused();
    assertThat(user.api().get("/uploads").json(200).get("items")).hasSize(2);

    tab.field("Standard input").fill("data/in.txt");
    tab.press("Submit the job");
    JobRequest request = user.api().job(tab.job()).request();
    assertThat(request.timeLimitSeconds()).isEqualTo(120);
    assertThat(tab.at("#output")).hasText("from the folder from the folder two words");
    assertThat(user.api().get("/uploads").json(200).get("items")).isEmpty();
  }

  @Test
  @Tag("long")
  void hugeOutputShowsItsEnd() {
    String script =
        "seq 2000000; printf 'bad \\377 byte, split \\342\\202'; sleep 0.5; printf '\\254\\n'";
    long job = user.api().submit("a:1", "program", "sh", "arguments", List.of("-c", script));
    open("/jobs/" + job);
    assertThat(tab.at("#output pre").last()).containsText("split €");
    assertThat(tab.at("#output-cut")).isVisible();
    assertThat(tab.at("#output").textContent())
        .endsWith("1999999\n2000000\nbad \uFFFD byte, split €\n")
        .hasSizeLessThan(300_000);
  }

  @Test
  @Tag("long")
  void ownerAddsSetsUpGrantsAndRemovesASite() {
    open("/sites");
    tab.expectFailure("400|404");
    tab.field("Name of the site").fill(MARKUP);
    tab.press("Add the site");
    assertThat(tab.alert()).containsText(MARKUP);
    assertThat(tab.field("Name of the site")).hasValue(MARKUP);
    tab.checkPage();
    tab.field("Name of the site").fill("new");
    tab.press("Add the site");
    assertThat(tab.at(".steps")).containsText(Pattern.compile("gse_[\\w-]{20}"));
    assertThat(tab.at(".steps")).containsText("GRIDSPAN_URL=" + PORTAL.get().url());
    tab.checkPage();
    tab.page().reload();
    assertThat(tab.page().content()).doesNotContain("gse_");

    tab.link("Settings and access").click();
    tab.field("Jobs start").selectOption("SLURM");
    tab.field("Partition").fill("short");
    tab.field("Set-up lines").fill("# </textarea>" + MARKUP + "\nmodule load mpi");
    tab.field("Ports for other sites").fill("9-1");
    tab.press("Save the settings");
    assertThat(tab.alert()).containsText("the last port");
    tab.checkPage();
    tab.field("Ports for other sites").fill("");
    tab.press("Save the settings");
    tab.field("Longest time limit").fill("90");
    tab.press("Save the limits");
    tab.field("Grant it to the user").fill("nobody-at-all");
    tab.press("Grant");
    assertThat(tab.alert()).containsText("no user named 'nobody-at-all'");
    tab.field("Grant it to the user").fill("admin");
    tab.press("Grant");
    assertThat(tab.button("Withdraw from admin")).isVisible();

    JsonNode site = user.api().get("/sites/new").json(200);
    assertThat(site.at("/settings/setup").asString())
        .isEqualTo("# </textarea>" + MARKUP + "\nmodule load mpi");
    assertThat(site.at("/settings/scheduler").asString()).isEqualTo("SLURM");
    assertThat(site.at("/settings/slurm/partition").asString()).isEqualTo("short");
    assertThat(site.at("/limits/seconds").asInt()).isEqualTo(5400);

    tab.page().navigate("/jobs/new");
    tab.field("Run at site new").check();
    assertThat(tab.field("Reservation")).isVisible();
    tab.checkPage();
    tab.page().navigate("/sites/new");
    tab.press("Remove");
    assertThat(tab.at("main")).containsText("Site new is removed");
    user.api().get("/sites/new").expect(404);
  }

  @Test
  @Tag("long")
  void administratorInvitesAUserWhoMakesAToken() {
    tab.page().navigate("/admin");
    tab.checkPage();
    tab.logIn(PORTAL.get().addUser("browser-admin", "ADMIN"));
    tab.checkPage();
    tab.link("Users").click();
    tab.field("User name").fill("browser-invited");
    tab.checkPage();
    tab.press("Add the user");
    String link = tab.at(".copy pre").textContent();
    tab.checkPage();
    tab.field("Quota").fill("1K");
    tab.press("Save the account");
    tab.page().navigate("/sites/a");
    assertThat(tab.at("#load-chart canvas")).isVisible();
    tab.checkPage();
    tab.expectFailure("401");
    tab.press("Log out");

    tab.page().navigate(link);
    tab.checkPage();
    tab.field("New password").fill("a long password");
    tab.field("Once more").fill("a long password");
    tab.press("Set the password and log in");
    assertThat(tab.at("main")).containsText("First steps");
    tab.checkPage();
    tab.page().navigate("/jobs/new");
    tab.choose("large.c", " ".repeat(2048));
    tab.press("Submit the job");
    assertThat(tab.alert()).containsText("the files take 2 KiB, and your quota has 1 KiB left");

    tab.page().navigate("/account");
    tab.field("Label of a new token").fill(MARKUP);
    tab.press("Make a token");
    Api program = new Api(PORTAL.get().url(), tab.at("#tokens .copy pre").textContent());
    assertThat(program.get("/me").json(200).get("name").asString()).isEqualTo("browser-invited");
    tab.checkPage();
    tab.press("Revoke " + MARKUP);
    assertThat(tab.at("main")).containsText("The token is revoked");
    program.get("/me").expect(401);

    tab.expectFailure("403");
    tab.page().navigate("/admin");
    assertThat(tab.at("main")).containsText("this is for administrators");
    tab.checkPage();
  }

  /** Asks for a page, and so comes to it through the login. */
  private void open(String path) {
    tab.page().navigate(path);
    tab.logIn(user);
  }

  /** A file that a running job has made. */
  private static Optional<Path> atSiteA(String name) {
    try (Stream<Path> files = Files.walk(PORTAL.get().file("sites/a/parts"))) {
      return files.filter(file -> file.endsWith(name)).findAny();
    } catch (IOException | UncheckedIOException changedMeanwhile) {
      return Optional.empty();
    }
  }
}
