package io.gridspan.tests.portal;

import static io.gridspan.tests.support.ProxyServer.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.tests.support.Checkout;
import io.gridspan.tests.support.Command;
import io.gridspan.tests.support.ProxyServer;
import io.gridspan.tests.support.Result;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Agents, workers and commands that know the portal by a name that only their proxies resolve. */
@Tag("long")
final class ProxiedSitesTest {
  @RegisterExtension final Workspace here = new Workspace();
  private Portal portal;
  private String url;
  private List<ProxyServer> proxies;

  private void start(String scheme, String... settings) {
    portal = new Portal(here, "local-sites =\n" + String.join("\n", settings)).brief().start();
    url = scheme + "://localhost:" + portal.port();
    proxies = List.of(new ProxyServer(here, "http"), new ProxyServer(here, "socks5"));
  }

  private ExtraSite startSite(String name, ProxyServer proxy) {
    ExtraSite site = new ExtraSite(here, portal.admin(), name);
    site.start(
        proxy
            .serve(site.agent("data/sites/" + name))
            .env("GRIDSPAN_URL", url)
            .env("GRIDSPAN_TOKEN", site.token()));
    return site;
  }

  private Command client(ProxyServer proxy, Object... words) {
    return proxy.serve(portal.admin().into(here.gridspan(words))).env("GRIDSPAN_URL", url);
  }

  @Test
  void sitesBehindBothKindsRunAJobThroughTheRelayAndKeepThePassword() throws IOException {
    start("http");
    // A host that nobody may call, since the job asks for the relay.
    startSite("web", proxies.get(0)).configure(Map.of("host", "127.0.0.1", "silenceSeconds", 90));
    startSite("socks", proxies.get(1)).configure(Map.of("unconfined", true));
    Path sources = Checkout.SOURCES.resolve("c");
    client(proxies.get(0), "submit", "--site", "web:1:openmpi", "--site", "socks:1:openmpi")
        .add("--via-relay", "all", "--wait", sources.resolve("job.c"))
        .add(sources.resolve("assertions.h"), "--", "noise")
        .run()
        .passedOn(2);
    String relay = here.read("data/relay/address").strip().replace("127.0.0.1", "localhost");
    proxies.forEach(
        proxy -> assertThat(proxy.log()).contains(relay).doesNotContain("to 127.0.0.1"));

    byte[] large = new byte[24 << 20];
    new Random(8).nextBytes(large);
    Files.write(here.path("large"), large);
    here.writeScript("spy", "env; cp large copy\n");
    Running spy =
        client(proxies.get(1), "submit", "--site", "socks:1", "--site", "web:1", "--wait")
            .add("--program", "spy", "spy", "large")
            .start();
    assertThat(spy.finish().succeeded().out())
        .contains("GRIDSPAN_SITE=web", "GRIDSPAN_SITE=socks")
        .doesNotContain(PASSWORD);
    long job = Long.parseLong(spy.await("submitted job (\\d+)").group(1));
    assertThat(portal.admin().results(job).values())
        .isNotEmpty()
        .allMatch(copy -> Arrays.equals(copy, large));
  }

  @Test
  void guestsAndTheirTunnelPassBothKinds() throws IOException {
    start("http");
    startSite("a", proxies.get(1));
    try (FarmJob job = new FarmJob(portal, "a:1", FarmJob.ACCOUNTING, "200 2")) {
      String link = job.openLink().replace(portal.url(), url);
      List<Running> workers =
          proxies.stream()
              .map(proxy -> proxy.serve(here.gridspan("worker", link)).start())
              .toList();
      portal.admin().await(job.id(), running -> job.guests().size() == 2);
      Result found = here.command("grep", "-rl", PASSWORD, "data/sites").run();
      assertThat(found.out()).as("files of the site with the password").isEmpty();
      job.settle();
      workers.forEach(worker -> worker.finish().succeeded());
    }
  }

  @Test
  void commandsReachAnHttpsPortalAndNameWhatAProxyRefuses() {
    here.command("openssl", "req", "-x509", "-newkey", "rsa:2048", "-noenc", "-days", 2)
        .add("-subj", "/CN=localhost", "-keyout", "tls.key", "-out", "tls.crt")
        .run()
        .succeeded();
    here.command(Path.of(System.getProperty("java.home"), "bin", "keytool"), "-importcert")
        .add("-noprompt", "-file", "tls.crt", "-keystore", "trust", "-storetype", "jks")
        .add("-storepass", "public")
        .run()
        .succeeded();
    start(
        "https",
        "https.certificate = " + here.path("tls.crt"),
        "https.key = " + here.path("tls.key"));
    for (ProxyServer proxy : proxies) {
      String options = proxy.blindness() + " -Djavax.net.ssl.trustStore=trust";
      Command search = client(proxy, "trace", "search", "--json");
      assertThat(search.env("GRIDSPAN_JAVA_OPTIONS", options).run().succeeded().out())
          .containsPattern("^\\[\\s*]");
      search.env("GRIDSPAN_PROXY", proxy.url()).run().failedSaying(proxy.url(), "wants a user");
      Result refused = search.env("GRIDSPAN_PROXY", proxy.url(PASSWORD + "x")).run();
      refused.failedSaying(proxy.url(), "does not accept the user and password");
      assertThat(refused.both()).doesNotContain(PASSWORD);
    }
    client(proxies.get(0), "submit", "--site", "a:1", "--program", "true")
        .env("GRIDSPAN_URL", url.replace("https", "http"))
        .env("GRIDSPAN_PROXY", proxies.get(0).url())
        .run()
        .failedSaying(proxies.get(0).url(), "status 407");
  }
}
