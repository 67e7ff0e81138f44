package io.gridspan.tests.portal;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.Playwright;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** One browser for the tests of a class that registers this in a static field. */
final class Chromium implements BeforeAllCallback, AfterAllCallback {
  private Playwright playwright;
  private Browser browser;

  @Override
  public void beforeAll(ExtensionContext context) {
    playwright = Tab.startPlaywright();
    browser = Tab.startChromium(playwright);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    playwright.close();
  }

  Browser get() {
    return browser;
  }
}
