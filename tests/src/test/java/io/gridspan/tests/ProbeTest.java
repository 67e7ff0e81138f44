package io.gridspan.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.agents.probe.ProbeFile;
import io.gridspan.core.probe.Hop;
import io.gridspan.core.probe.Pattern;
import io.gridspan.core.probe.Point;
import io.gridspan.core.probe.ProbeResult;
import io.gridspan.core.probe.ProbedPath;
import io.gridspan.tests.support.Command;
import io.gridspan.tests.support.ProxyServer;
import io.gridspan.tests.support.Result;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code gridspan probe}: what it measures, and which hop it names when one is broken. */
final class ProbeTest {
  @RegisterExtension final Workspace here = new Workspace();
  private final String address = "127.0.0.1:" + Workspace.freePort();

  private Command probe(String sites, Object... options) {
    Command command = here.gridspan("probe", "--seconds", 1);
    List.of(sites.split(" ")).forEach(site -> command.add("--site", site));
    return command.add(options);
  }

  /** One of two sites, of which b calls a. */
  private Command as(String site, Object... options) {
    return probe("a:1@" + address + " b:1", "--as", site, "--key", here.key("key")).add(options);
  }

  private Command relayed(Object... options) {
    return probe("a:1 b:1", "--relay", address, "--key", here.key("key")).add(options);
  }

  private Running startRelay(String key) {
    Running relay =
        here.gridspan("relay", "--listen", address, "--key", here.key(key) + ".relay").start();
    here.atEnd(() -> relay.handle().destroy());
    relay.await("the relay listens");
    return relay;
  }

  private static void assertFailedAt(Result result, String hop, String cause) {
    assertThat(result.exitedWith(1).err()).contains("the hop '" + hop + "' has failed: ", cause);
    assertThat(result.out()).containsPattern("FAILED +" + hop + " ").containsOnlyOnce("FAILED");
  }

  @Test
  void measuresEverythingWithinAndBetweenTwoMpis() throws IOException {
    Result run = probe("a:2:openmpi b:2:mpich", "--out", "grid.json").run().succeeded();
    ProbeResult result = ProbeFile.read(here.path("grid.json"));

    assertThat(run.out()).contains("a - b", "within b", "b_eff", "bandwidth-delay", "Advice");
    assertThat(result.hops())
        .allMatch(Hop::ok)
        .extracting(Hop::title)
        .contains("compiler at site b", "rank to gateway at site a", "link from site a to site b");
    assertThat(result.sites().get(0).mpi()).contains("Open MPI");
    assertThat(result.sites().get(1).mpi()).contains("MPICH");
    assertThat(result.paths())
        .extracting(path -> path.from() + path.to())
        .containsExactly("ab", "aa", "bb");
    for (ProbedPath path : result.paths()) {
      List<Long> sizes = path.curve().stream().map(Point::bytes).toList();
      long top = sizes.get(sizes.size() - 2);
      assertThat(sizes).isSorted().startsWith(1L).endsWith(top - 3, top, top + 3);
      assertThat(path.fit().latencySeconds()).isPositive();
      assertThat(path.fit().processorSecondsPerMessage()).isPositive();
      assertThat(path.fit().streamBytesPerSecond()).isPositive();
    }
    assertThat(result.patterns().stream().filter(pattern -> pattern.site().isEmpty()))
        .allMatch(pattern -> pattern.ranks() == 4 && pattern.laps().get(0).seconds() > 0)
        .extracting(Pattern::name)
        .containsExactly(
            "ring", "row-torus", "column-torus", "bottleneck", "transpose", "transpose-by-hand");
    assertThat(result.effectiveBandwidths()).hasSize(3).allMatch(all -> all.bytesPerSecond() > 0);
    assertThat(result.spawns()).hasSize(2).allMatch(one -> one.launchSeconds() > one.initSeconds());
    assertThat(result.tcpWindows()).hasSize(2);
  }

  @Test
  void aFailedProbeKeepsTheEarlierFile() throws IOException {
    here.write("grid.json", "earlier");
    Result run = probe("a:2", "--mpicc", "a=false", "--json", "--out", "grid.json").run();

    Hop failed =
        ProbeFile.read(here.write("printed", run.exitedWith(1).out())).failedHop().orElseThrow();
    assertThat(failed.title()).isEqualTo("compiler at site a");
    assertThat(here.read("grid.json")).isEqualTo("earlier");
  }

  @Test
  @Tag("long")
  void refusesWrongCalls() {
    probe("a:1").run().exitedWith(2).failedSaying("two sites, or one site with two ranks");
    probe("a:2", "--quick").run().exitedWith(2).failedSaying("not both");
    probe("a:2", "--out", "no/grid.json").run().exitedWith(2).failedSaying("no directory");
    probe("a:2", "--stage-in", "x").run().exitedWith(2).failedSaying("--stage-in");
    probe("a:2", "./program").run().exitedWith(2).failedSaying("./program");
  }

  @Test
  @Tag("long")
  void sitesThatStartApartGetTheSameMeasurementsThroughAProxy() throws IOException {
    ProxyServer proxy = new ProxyServer(here, "socks5");
    Running a = as("a", "--json").start();
    Command b = as("b", "--json").env("GRIDSPAN_PROXY", proxy.url(ProxyServer.PASSWORD));
    Result ofB = b.run().succeeded();

    ProbeResult atB = ProbeFile.read(here.write("b.json", ofB.out()));
    ProbeResult atA = ProbeFile.read(here.write("a.json", a.finish().succeeded().out()));
    assertThat(atB.paths()).hasSize(1).isEqualTo(atA.paths());
    assertThat(atB.spawns()).isEqualTo(atA.spawns());
    assertThat(atB.hops()).extracting(Hop::name).contains(Hop.PROXY);
    assertThat(ofB.both()).doesNotContain(ProxyServer.PASSWORD);
  }

  @Test
  @Tag("long")
  void measuresEveryPairOfThreeSitesThroughARelay() {
    startRelay("key");

    assertThat(relayed("--site", "c:3").run().succeeded().out())
        .contains("relay from site b to site c", "a - b", "a - c", "b - c", "within c")
        .doesNotContain("within a");
  }

  @Test
  @Tag("long")
  void namesTheHopsWithinASite() {
    assertFailedAt(probe("a:2", "--launcher", "a=absent").run(), "launcher at site a", "absent");
    assertFailedAt(probe("a:2", "--launcher", "a=false").run(), "launcher at site a", "no rank");
    assertFailedAt(
        probe("a:2:openmpi", "--launcher", "a=mpiexec.mpich").run(),
        "launcher at site a",
        "mpiexec.mpich");
    Path single = here.write("single", "#!/bin/sh\nshift $(($# - 3))\nexec \"$@\"\n");
    assertThat(single.toFile().setExecutable(true)).isTrue();
    assertFailedAt(
        probe("a:2:mpich", "--launcher", "a=" + single).run(),
        "launcher at site a",
        "a world of 1");
    assertFailedAt(
        probe("a:2:openmpi").env("OMPI_MCA_pml", "absent").run(),
        "MPI at site a",
        "without gridspan");
    assertFailedAt(
        probe("a:2", "--rank-interface", "absent0").env("GRIDSPAN_JAVA_OPTIONS", blindness()).run(),
        "rank to gateway at site a",
        "absent0");
  }

  @Test
  @Tag("long")
  void namesTheHopsOnTheWayToAnotherSite() {
    String route = " from site b to site a";
    Command unknown = probe("a:1@login.invalid:7000 b:1", "--as", "b", "--key", here.key("key"));
    assertFailedAt(
        unknown.env("GRIDSPAN_JAVA_OPTIONS", blindness()).run(),
        "name lookup" + route,
        "login.invalid");
    assertFailedAt(as("b", "--wait", 1).run(), "TCP" + route, "refused");
    assertThat(as("b", "--wait", 1, "--site", "c:1@127.0.0.1:" + Workspace.freePort()).run().out())
        .containsPattern("FAILED +TCP" + route)
        .containsPattern("FAILED +TCP from site b to site c");
    assertFailedAt(
        as("b", "--proxy", "http://" + address).run(), "proxy" + route, "cannot be reached");
    ProxyServer proxy = new ProxyServer(here, "socks5");
    assertFailedAt(as("b", "--wait", 2, "--proxy", proxy.url()).run(), "proxy" + route, "password");

    Running a = as("a").start();
    a.await("is waiting for");
    Command stranger = probe("a:1@" + address + " b:1", "--as", "b", "--key", here.key("other"));
    assertFailedAt(stranger.run(), "TLS and key" + route, "different key");
    assertThat(as("b", "--name", "other").run().exitedWith(1).err())
        .contains("the hop 'link from site ", "same --name");
    a.handle().destroy();
    assertThat(a.finish().status()).isIn(1, 143);
  }

  @Test
  @Tag("long")
  void namesTheRelay() {
    assertFailedAt(
        relayed("--as", "b", "--wait", 1).run(), "relay from site b to site a", "refused");
    startRelay("other");
    assertFailedAt(relayed("--as", "b").run(), "relay at site b", "cannot use the relay");
  }

  /** An option of Java's after which it resolves no name, and asks no name server. */
  private String blindness() {
    return "-Djdk.net.hosts.file=" + here.write("no-hosts", "");
  }
}
