package io.gridspan.tests.portal;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;

/**
 * A guest's Chromium, which knows the portal by a name, so that its pages are no secure context.
 * Playwright only connects to it: one that it launches never hides a tab nor slows its timers.
 */
final class GuestBrowser {
  private static final String HOST = "portal.test";

  private final Browser browser;

  /** It ends with the test. */
  GuestBrowser(Playwright playwright, Workspace here) {
    Running chromium =
        here.command(
                "chromium",
                "--headless",
                "--no-sandbox",
                "--no-first-run",
                "--no-proxy-server",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-dev-shm-usage",
                "--disable-gpu",
                // Parts of the window that are pages themselves, and slow to start.
                "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI",
                "--host-resolver-rules=MAP " + HOST + " 127.0.0.1, MAP * ~NOTFOUND",
                // Timers then fire once a minute at once, and not after five minutes.
                "--enable-features=IntensiveWakeUpThrottling:grace_period_seconds/1",
                "--remote-debugging-port=0",
                "--user-data-dir=" + here.path("profile"),
                "about:blank")
            .start();
    here.atEnd(chromium.handle()::destroy);
    String address = chromium.await("DevTools listening on (\\S+)\n").group(1);
    browser =
        playwright
            .chromium()
            .connectOverCDP(address, new BrowserType.ConnectOverCDPOptions().setNoDefaults(true));
  }

  static String origin(int port) {
    return "http://" + HOST + ":" + port;
  }

  /** A tab with a window and a process of its own. */
  Page newWindow() {
    return browser.newPage();
  }

  /** A tab of the first window, which hides the one before it. */
  Page newTab() {
    return browser.contexts().get(0).newPage();
  }
}
