package io.gridspan.tests.portal;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.microsoft.playwright.APIResponse;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.PlaywrightException;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import io.gridspan.tests.support.FaultyProxy;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tabs and {@code gridspan worker} as guests of real jobs, over plain http. */
final class GuestHostsTest {
  @RegisterExtension static final SharedPortal PORTAL = new SharedPortal();
  private static final int USUAL_PATIENCE = 0;
  private static final String MARKUP = "<marquee>é&amp;";
  private static final String WITHOUT_JSPI =
      """
      delete WebAssembly.Suspending;
      delete WebAssembly.promising;
      self.probe ??= new BroadcastChannel('probe');
      probe.onmessage = ({ data }) => (self.workerLacksJspi = data);
      if (!self.document) probe.postMessage(!('Suspending' in WebAssembly));
      """;

  private static Playwright playwright;
  private static Api owner;
  private static String answer;

  @RegisterExtension final Workspace here = new Workspace();
  private final Portal portal = PORTAL.get();
  private HeldJob job;

  @BeforeAll
  static void runWithoutGuests() throws IOException {
    owner = PORTAL.get().addUser("hosts-owner", "USER").api();
    answer = HeldJob.answerWithoutGuests(owner);
    playwright = Tab.startPlaywright();
    PlaywrightAssertions.setDefaultAssertionTimeout(Tab.PATIENCE_MS);
  }

  @AfterAll
  static void stopPlaywright() {
    playwright.close();
  }

  @ParameterizedTest(name = "JSPI: {0}")
  @ValueSource(booleans = {true, false})
  void oneTabDetachesAnotherIsKilledAndTheAnswerIsTheSame(boolean jspi) throws IOException {
    submit(USUAL_PATIENCE);
    GuestBrowser browser = new GuestBrowser(playwright, here);
    job.awaitLog("first result");
    try (Tab leaver = open(browser.newWindow(), portal.port(), jspi);
        Tab victim = open(browser.newWindow(), portal.port(), jspi)) {
      leaver.press("Attach");
      victim.press("Attach");
      int[] members = {awaitWork(leaver), awaitWork(victim)};
      job.awaitGuests(members[0], members[1]);
      for (Tab tab : List.of(leaver, victim)) {
        assertThat(tab.at("#total-tasks")).not().hasText("0");
        assertThat(tab.page().evaluate("[isSecureContext, 'Suspending' in WebAssembly]"))
            .isEqualTo(List.of(false, jspi));
      }

      leaver.page().workers().get(0).waitForClose(() -> leaver.press("Detach"));
      assertThat(leaver.at("#status")).containsText("Detached");
      assertThat(leaver.button("Attach")).isEnabled();
      job.awaitGuests(members[1]);

      kill(victim.page());
      job.awaitGuests();
      assertThat(job.finish()).isEqualTo(answer);
    }
  }

  @Test
  @Tag("long")
  void aHiddenTabAndAWorkerResumeAfterShortDropsAndRejoinAfterALongOne() throws IOException {
    submit(6);
    GuestBrowser browser = new GuestBrowser(playwright, here);
    try (FaultyProxy network = new FaultyProxy(portal.port());
        Tab tab = open(browser.newTab(), network.port(), true)) {
      tab.expectFailure("net::|before receiving a handshake");
      Running worker = startWorker(network.port());
      tab.press("Attach");
      browser.newTab();
      int tabsId = awaitWork(tab);
      int workersId = awaitWork(worker, 1);
      assertThat(tab.page().evaluate("document.visibilityState")).isEqualTo("hidden");

      List<Runnable> drops = List.of(network::reset, network::silence);
      for (int done = 0; done < drops.size(); done++) {
        tab.page().waitForWebSocket(drops.get(done)).waitForFrameReceived(() -> {});
        worker.await("(?s)(resumed with id " + workersId + "\n.*){" + (done + 1) + "}");
        job.awaitGuests(tabsId, workersId);
      }
      assertThat(network.swallowedBytes()).isPositive();
      assertThat(job.log()).doesNotContain("is gone");

      network.goDown();
      job.awaitGuests();
      job.awaitLog("nothing came from it for 6 s");
      network.reset();
      assertThat(row(tab)).not().hasAttribute("data-id", String.valueOf(tabsId));
      assertThat(List.of(awaitWork(tab), awaitWork(worker, 2))).doesNotContain(tabsId, workersId);
      assertThat(tab.page().evaluate("document.visibilityState")).isEqualTo("hidden");

      assertThat(job.finish()).isEqualTo(answer);
      worker.finish().succeeded();
      assertThat(tab.at("#status")).containsText("Thank you");
      assertThat(tab.button("Attach")).isDisabled();
    }
  }

  @Test
  @Tag("long")
  void guestsLeaveOrAreRemovedAndARevokedLinkAdmitsNobody() throws IOException {
    submit(120);
    Running leaver = startWorker(portal.port(), "--cores", 2);
    Running unwanted = startWorker(portal.port(), "--name", MARKUP);
    try (Tab tab = open(new GuestBrowser(playwright, here).newWindow(), portal.port(), true)) {
      tab.expectFailure("404");
      tab.field("Cores").selectOption("2");
      tab.field("Name of this machine").fill(MARKUP);
      tab.press("Attach");

      awaitWork(leaver, 1);
      awaitWork(leaver, 2);
      here.command("kill", "-INT", leaver.handle().pid()).run().succeeded();
      assertThat(leaver.finish().succeeded().err()).contains("leaving the job", "has finished");

      job.remove(awaitWork(unwanted, 1));
      assertThat(unwanted.finish().exitedWith(1).err()).contains("owner removed it");
      job.awaitLog("(" + MARKUP + ") is gone");

      int first = awaitWork(row(tab).first());
      int second = awaitWork(row(tab).last());
      job.awaitGuests(first, second);
      assertThat(tab.page().workers()).hasSize(2);
      tab.checkPage();
      job.remove(first);
      assertThat(tab.at("#status")).containsText(Pattern.compile("removed.*attached: 1 core"));

      job.revoke();
      startWorker(portal.port()).finish().failedSaying("wrong or has been revoked");
      job.awaitGuests(second);
      assertThat(job.finish()).isEqualTo(answer);
      assertThat(row(tab).last()).containsText("Finished");
    }
    assertThat(leaver.soFar().both() + unwanted.soFar().both()).doesNotContain(job.path());
  }

  @Test
  void theWorkerNamesWhatIsWrongWithItsCall() {
    String url = portal.url() + "/join/abc";
    assertThat(here.gridspan("worker", portal.url()).run().exitedWith(2).err())
        .contains("must be an invitation");
    assertThat(here.gridspan("worker", url, "--cores", 0).run().exitedWith(2).err())
        .contains("--cores", "256");
    here.gridspan("worker", "-")
        .input(here.write("url", "\uFEFF" + url + "\r\n"))
        .run()
        .failedSaying("wrong or has been revoked");
  }

  private void submit(int patienceSeconds) throws IOException {
    job = new HeldJob(portal, owner, patienceSeconds);
    here.atEnd(job::close);
  }

  private Running startWorker(int port, Object... options) {
    return here.gridspan("worker", "http://127.0.0.1:" + port + job.path()).add(options).start();
  }

  private Tab open(Page page, int port, boolean jspi) {
    String origin = GuestBrowser.origin(port);
    Tab tab = new Tab(page, origin);
    if (!jspi) {
      page.route("**/{guest,asyncify}.js", route -> serveWithoutJspi(route, origin));
    }
    page.navigate(origin + job.path());
    if (!jspi) {
      // The worker is loaded before Attach, so its own requests need pass no route.
      page.waitForCondition(() -> (Boolean) page.evaluate("self.workerLacksJspi === true"));
      page.unrouteAll();
    }
    return tab;
  }

  /** Chromium has no switch for it, and an init script would not reach the workers. */
  private void serveWithoutJspi(Route route, String origin) {
    String url = route.request().url().replace(origin, portal.url());
    APIResponse script = route.fetch(new Route.FetchOptions().setUrl(url));
    String body = WITHOUT_JSPI + script.text();
    route.fulfill(new Route.FulfillOptions().setResponse(script).setBody(body));
  }

  /** Ends the tab's process, which gets no chance to say goodbye. */
  private static void kill(Page page) {
    AtomicBoolean crashed = new AtomicBoolean();
    page.onCrash(dead -> crashed.set(true));
    assertThatExceptionOfType(PlaywrightException.class)
        .isThrownBy(() -> page.navigate("chrome://kill"));
    page.context().waitForCondition(crashed::get);
  }

  private static Locator row(Tab tab) {
    return tab.at("#ranks tr");
  }

  /** Waits until the job has accepted a result from the tab's rank, and returns its id. */
  private int awaitWork(Tab tab) {
    return awaitWork(row(tab));
  }

  private int awaitWork(Locator row) {
    assertThat(row).containsText("Working");
    int member = Integer.parseInt(row.getAttribute("data-id"));
    job.awaitResultFrom(member);
    return member;
  }

  /** The same for the worker's first rank, or a later one. */
  private int awaitWork(Running worker, int nth) {
    String lines = "(?s)(?:.*?attached with id (\\d+)\n){" + nth + "}";
    int member = Integer.parseInt(worker.await(lines).group(1));
    job.awaitResultFrom(member);
    return member;
  }
}
