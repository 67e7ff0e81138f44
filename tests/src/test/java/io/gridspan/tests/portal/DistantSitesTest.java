package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.tests.support.Checkout;
import io.gridspan.tests.support.Command;
import io.gridspan.tests.support.Hosts;
import io.gridspan.tests.support.Result;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Two sites that reach only the portal. They are set up by the scripts of the containers, and so
 * run the kit that the portal serves.
 *
 * <pre>
 * east 10.0.1.2 --east-- 10.0.1.1 hub 10.0.2.1 --west-- 10.0.2.2 west
 * </pre>
 */
final class DistantSitesTest {
  private static final Map<String, String> NETS = Map.of("east", "10.0.1", "west", "10.0.2");
  private static final Path DOCKER = Checkout.ROOT.resolve("docker");
  private static final long TRANSFER_BYTES = 16 << 20;

  @RegisterExtension final Workspace here = new Workspace();
  private Hosts hosts;
  private Portal portal;
  private Running west;

  @BeforeEach
  void startThePortalAndTheSites() {
    hosts = new Hosts(here);
    here.atEnd(hosts::close);
    List.of("hub", "east", "west").forEach(hosts::add);
    NETS.forEach((site, net) -> hosts.connect(site, net, "hub", site));
    assertThat(hosts.ip("east", "route", "get", "10.0.2.2").err()).contains("unreachable");
    assertThat(hosts.ip("west", "route", "get", "10.0.1.2").err()).contains("unreachable");

    portal =
        new Portal(here, "listen = 0.0.0.0", "local-sites =")
            .brief()
            .adjusted(command -> hosts.on("hub", command))
            .start();
    assertThat(addSites().out()).contains("site east has", "site west has");
    startSite("east");
    west = startSite("west");
  }

  @Test
  @Tag("long")
  void theirJobRunsThroughTheRelay() {
    Path sources = Checkout.SOURCES.resolve("c");
    Result sent =
        submit(sources.resolve("job.c"), sources.resolve("assertions.h"), "--", "noise").run();
    sent.passedOn(2);
    assertThat(hosts.bytesSent("east", "east")).isGreaterThan(TRANSFER_BYTES);
    assertThat(hosts.bytesSent("hub", "west")).isGreaterThan(TRANSFER_BYTES);
    assertThat(addSites().out()).as("sites that have reported are left alone").isEmpty();
  }

  @Test
  @Tag("long")
  void theirJobOutlastsThePortalAndAnAgent() {
    Stage stage = new Stage(here, "stage");
    for (String site : NETS.keySet()) {
      here.write(
          "settings",
          Api.JSON.writeValueAsString(Map.of("sandboxPaths", List.of(stage.folder().toString()))));
      here.write("header", "Authorization: Bearer " + portal.admin().token());
      atHub(here.command("curl", "-fsS", "-X", "PUT", "-H", "@header", "--json", "@settings"))
          .add(portal.url() + "/api/v1/sites/" + site + "/settings")
          .run()
          .succeeded();
    }
    Running waiter =
        submit("--program", stage.program(), "--").add(stage.arguments("far", 1).toArray()).start();
    waiter.await("rank 1 line 1\n");

    west.handle().destroyForcibly();
    west.finish().exitedWith(137);
    portal.kill();
    stage.cue("far.go");
    stage.await("far rank 0 ends", "far rank 1 ends");
    portal.start();
    startSite("west");

    Result printed = waiter.finish().succeeded();
    String id = waiter.await("submitted job (\\d+)").group(1);
    atHub(here.gridspan("download", id, "results")).run().succeeded();
    Stage.assertPrinted(printed, Stage.linesIn(here.read("results/site-west/result-1-0")));
    assertThat(stage.entries()).hasSize(4).doesNotHaveDuplicates();
  }

  private Result addSites() {
    return atHub(
            here.command(DOCKER.resolve("add-sites"), "data/admin-token", "tokens", "east", "west"))
        .run()
        .succeeded();
  }

  private Running startSite(String name) {
    Command start =
        here.command(DOCKER.resolve("start-site"), here.path(name), "tokens/" + name + "/token")
            .env("GRIDSPAN_URL", "http://" + NETS.get(name) + ".1:" + portal.port())
            .env("no_proxy", "*");
    Running agent = hosts.on(name, Portal.briefAgent(start)).start();
    here.atEnd(() -> agent.handle().destroy());
    return agent;
  }

  private Command submit(Object... words) {
    return atHub(here.gridspan("submit", "--site", "east:1:openmpi", "--site", "west:1:mpich"))
        .add("--wait")
        .add(words);
  }

  private Command atHub(Command command) {
    return hosts.on("hub", portal.admin().into(command));
  }
}
