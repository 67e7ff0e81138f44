package io.gridspan.tests;

import static io.gridspan.tests.support.ProxyServer.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.tests.support.Command;
import io.gridspan.tests.support.Hosts;
import io.gridspan.tests.support.Job;
import io.gridspan.tests.support.Programs;
import io.gridspan.tests.support.ProxyServer;
import io.gridspan.tests.support.Result;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code gridspan run} through real proxies, and with {@code --via-relay}. */
final class ProxiedJobTest {
  private static final long TRANSFER_BYTES = 16 << 20;

  @RegisterExtension final Workspace here = new Workspace();
  private final String program = Programs.c("job");
  private final int port = Workspace.freePort();

  /** Site a listens at this host, and b calls it. */
  private Job job(String host) {
    return here.job("a:1:openmpi@" + host + ":" + port + " b:1:openmpi").running(program, "noise");
  }

  @Test
  void aChosenLinkGoesThroughAProxyAndTheRelayThoughASiteHasAnAddress() {
    ProxyServer proxy = new ProxyServer(here, "http");
    int relayPort = Workspace.freePort();
    Running relay =
        here.gridspan("relay", "--listen", "127.0.0.1:" + relayPort)
            .add("--key", here.key("key") + ".relay")
            .start();
    here.atEnd(() -> relay.handle().destroy());
    Job job =
        job("127.0.0.1")
            .with("--relay", "localhost:" + relayPort, "--key", "key", "--via-relay", "b,a");
    job.passed(proxy.serve(job.whole()).run());
    assertThat(proxy.log()).contains("CONNECT localhost:" + relayPort).doesNotContain(":" + port);
  }

  @ParameterizedTest
  @ValueSource(strings = {"http", "socks5"})
  @Tag("long")
  void aSiteCallsANameThatOnlyItsProxyKnowsWithAPasswordFromAFile(String kind) {
    ProxyServer proxy = new ProxyServer(here, kind);
    Running b =
        job("localhost")
            .with("--proxy", proxy.url())
            .as("b")
            .env("GRIDSPAN_JAVA_OPTIONS", proxy.blindness())
            .env("GRIDSPAN_PROXY_LOGIN_FILE", here.write("login", "me:" + PASSWORD + "\n"))
            .start();
    b.await("the proxy " + proxy.url() + " .* could not connect to localhost:" + port);
    Job job = job("localhost");
    job.passed("a", job.as("a").start(), b);
    assertThat(proxy.log()).contains("localhost:" + port);
  }

  @Test
  @Tag("long")
  void whatAProxyRefusesIsNamedWithoutThePassword() {
    ProxyServer web = new ProxyServer(here, "http", "ConnectPort 443");
    ProxyServer socks = new ProxyServer(here, "socks5");
    Map.of(
            web.url(PASSWORD),
            "status 403: it does not allow connections to localhost:" + port,
            web.url(),
            "status 407: it wants a user and password",
            web.url(PASSWORD + "x"),
            "does not accept the user and password",
            socks.url(),
            "wants a user and password",
            socks.url(PASSWORD + "x"),
            "does not accept the user and password",
            socks.url().replace("socks5", "http"),
            "HTTP",
            "socks5://127.0.0.1:" + port,
            "cannot be reached: Connection refused")
        .forEach(
            (url, cause) -> {
              Result failed =
                  job("localhost").with("--wait", 5).as("b").env("GRIDSPAN_PROXY", url).run();
              failed.failedSaying("the proxy " + url.replaceFirst("me:.*@", ""), cause);
              assertThat(failed.both()).doesNotContain(PASSWORD);
            });
  }

  @Test
  @Tag("long")
  void wrongOptionsAreNamed() {
    job("a").with("--via-relay", "all").whole().run().exitedWith(2).failedSaying("needs --relay");
    job("a").with("--proxy", "socks4://p").whole().run().exitedWith(2).failedSaying("--proxy");
    job("a").with("--proxy", "me:x@p").whole().run().exitedWith(2).failedSaying("no user");
  }

  @Test
  @Tag("long")
  void sitesOfOneProcessNeedNoProxyAndTheirRanksGetNoPassword() {
    ProxyServer proxy = new ProxyServer(here, "socks5");
    here.writeScript("spy", "env >env-$1\nexec $2 noise\n");
    Job job = here.job("a:1:openmpi b:1:openmpi").running("./spy", "{site}", program);
    job.passed(job.whole().env("GRIDSPAN_PROXY", proxy.url(PASSWORD)).run());
    assertThat(here.read("env-b")).contains("PATH=").doesNotContain(PASSWORD);
    assertThat(proxy.log()).isEmpty();
  }

  /**
   * inside 10.0.1.2 -- 10.0.1.1 gate 10.0.2.1 -- 10.0.2.2 outside, and the gate forwards nothing.
   */
  @Test
  @Tag("long")
  void theUsualVariablesServeOnlyWhereThereIsNoDirectWay() {
    Hosts hosts = new Hosts(here);
    here.atEnd(hosts::close);
    List.of("inside", "gate", "outside").forEach(hosts::add);
    hosts.connect("in", "10.0.1", "gate", "inside");
    hosts.connect("out", "10.0.2", "gate", "outside");
    // Direct calls vanish, as at a firewall.
    hosts.ip("inside", "route", "add", "default", "via", "10.0.1.1").succeeded();
    hosts.on("gate", here.command("sysctl", "net.ipv4.ip_forward=0")).run().succeeded();
    ProxyServer proxy = new ProxyServer(here, "http", "10.0.1.1", run -> hosts.on("gate", run));

    for (String host : List.of("gate", "outside")) {
      Job job = job(host.equals("gate") ? "10.0.1.1" : "10.0.2.2");
      Command caller = job.as("b").env("https_proxy", proxy.url(PASSWORD)).env("no_proxy", "");
      Running b = hosts.on("inside", caller.env("all_proxy", "")).start();
      b.await("site b is waiting for site a");
      job.passed("a", hosts.on(host, job.as("a")).start(), b);
    }
    assertThat(proxy.log()).contains("CONNECT 10.0.2.2:").doesNotContain("CONNECT 10.0.1.1:");
    assertThat(hosts.bytesSent("outside", "out")).isGreaterThan(TRANSFER_BYTES);
  }
}
