package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Dialog;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.FilePayload;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A browser's tab on a portal. It notes what no page may do, and fails on closing if one did. */
final class Tab implements AutoCloseable {
  static final int PATIENCE_MS = 120_000;
  private static final int PHONE_WIDTH = 375;
  private static final int MAX_TAB_STOPS = 60;

  private final Page page;
  private final List<String> faults = new ArrayList<>();
  private String expectedFailure = "none";

  Tab(Browser browser, Portal portal) {
    this(browser.newPage(new Browser.NewPageOptions().setBaseURL(portal.url())), portal.url());
  }

  /** The page may ask nothing of another origin. */
  Tab(Page page, String origin) {
    this.page = page;
    page.setDefaultTimeout(PATIENCE_MS);
    page.onDialog(Dialog::accept);
    page.onPageError(faults::add);
    page.onConsoleMessage(
        message -> {
          if (message.type().equals("error")
              && !message
                  .text()
                  .matches(
                      "(Failed to load resource|WebSocket connection .* failed): .*("
                          + expectedFailure
                          + ").*")) {
            faults.add(message.text() + " at " + message.location());
          }
        });
    page.onRequest(
        request -> {
          if (!request.url().startsWith(origin + "/")) {
            faults.add("a request to " + request.url());
          }
        });
  }

  Page page() {
    return page;
  }

  /** Lets requests fail in the ways that this pattern finds in the browser's console. */
  void expectFailure(String pattern) {
    expectedFailure = pattern;
  }

  /** Tests use the system's Chromium, so it downloads no browser. */
  static Playwright startPlaywright() {
    return Playwright.create(
        new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
  }

  static Browser startChromium(Playwright playwright) {
    PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MS);
    return playwright
        .chromium()
        .launch(new BrowserType.LaunchOptions().setExecutablePath(Path.of("/usr/bin/chromium")));
  }

  void logIn(Portal.Account account) {
    field("User name").fill(account.name());
    field("Password").fill(account.password());
    press("Log in");
    button("Log out").waitFor();
  }

  Locator at(String selector) {
    return page.locator(selector);
  }

  Locator field(String label) {
    return page.getByLabel(label, new Page.GetByLabelOptions().setExact(true));
  }

  Locator button(String name) {
    return page.getByRole(
        AriaRole.BUTTON, new Page.GetByRoleOptions().setName(name).setExact(true));
  }

  Locator link(String name) {
    return page.getByRole(AriaRole.LINK, new Page.GetByRoleOptions().setName(name).setExact(true));
  }

  Locator alert() {
    return page.getByRole(AriaRole.ALERT);
  }

  /** Also waits for the scripts of the page that follows. */
  void press(String button) {
    button(button).click();
    page.waitForLoadState();
  }

  void choose(String file, String content) {
    field("Choose files")
        .setInputFiles(
            new FilePayload(file, "text/plain", content.getBytes(StandardCharsets.UTF_8)));
  }

  String download(String link) throws IOException {
    return Files.readString(page.waitForDownload(() -> link(link).click()).path());
  }

  /** Presses the Tab key until the element has the focus. */
  void tabTo(Locator target) {
    for (int stops = 0; !(Boolean) target.evaluate("e => e === document.activeElement"); stops++) {
      assertThat(stops).as("presses of Tab to reach %s", target).isLessThan(MAX_TAB_STOPS);
      page.keyboard().press("Tab");
    }
  }

  /** Waits until the browser is on a job's page, and returns that job. */
  long job() {
    page.waitForURL(Pattern.compile("/jobs/[0-9]+$"));
    return Long.parseLong(page.url().replaceAll(".*/", ""));
  }

  /** The page has a title and labelled fields, holds no injected tag, and fits a phone. */
  void checkPage() {
    assertThat(at("h1").count()).as("titles of %s", page.url()).isOne();
    assertThat(at("marquee").count()).as("users' markup in %s", page.url()).isZero();
    assertThat(
            at(":is(input, select, textarea):visible")
                .evaluateAll(
                    "all => all.filter(e => !e.labels.length && !e.ariaLabel).map(e => e.outerHTML).join()"))
        .as("fields without a label in %s", page.url())
        .isEqualTo("");
    page.setViewportSize(PHONE_WIDTH, 700);
    assertThat((Integer) page.evaluate("document.documentElement.scrollWidth"))
        .as("width of %s", page.url())
        .isLessThanOrEqualTo(PHONE_WIDTH);
    page.setViewportSize(1280, 720);
  }

  @Override
  public void close() {
    page.close();
    assertThat(faults).isEmpty();
  }
}
