package io.gridspan.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.gridspan.tests.support.Checkout;
import io.gridspan.tests.support.FaultyProxy;
import io.gridspan.tests.support.Job;
import io.gridspan.tests.support.Link;
import io.gridspan.tests.support.Mpi;
import io.gridspan.tests.support.Programs;
import io.gridspan.tests.support.Result;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Separate worlds, and the ports and names through which programs meet. */
final class CouplingTest {
  @RegisterExtension final Workspace here = new Workspace();
  private final String program = Programs.c("coupling");
  private final int port = Workspace.freePort();
  private final String apart = "a:2:openmpi@127.0.0.1:" + port + " b:2:mpich";

  private Job worlds(String sites) {
    return here.job(sites).with("--separate-worlds");
  }

  private Running serve(Job job) {
    Running server = job.running(program, "serve", "a").as("a").start();
    server.await("serving now");
    return server;
  }

  private Running visit(Job job, String how) {
    return job.running(program, "visit", "b", how).as("b").start();
  }

  private static void assertServed(Running server, String... lines) {
    assertThat(server.finish().passedOn(2).out().lines())
        .filteredOn(line -> line.startsWith("served ") || line.startsWith("lost "))
        .containsExactly(lines);
  }

  private void assertTour(Job job, String... lines) {
    Result result = job.running(program, "tour", "{site}").whole().run().succeeded();
    assertThat(result.out().lines()).containsExactlyInAnyOrder(lines);
    assertThat(result.err()).isEmpty();
    assertThat(Link.parse(here.read("stats.json")))
        .hasSize(2)
        .allMatch(link -> link.payloadBytes() > 16 << 20);
  }

  @Test
  void twoWorldsMeetByNameByFileAndInAQueue() {
    assertTour(
        worlds("a:2:openmpi b:3:mpich"), "tour at a: ok on 2 ranks", "tour at b: ok on 3 ranks");
  }

  @Test
  void partsOfOneWorldMeetToo() {
    assertTour(
        here.job("a:2:mpich b:3:openmpi"), "tour at a: ok on 5 ranks", "tour at b: ok on 5 ranks");
  }

  @Test
  void aServerOutlivesVisitorsThatDieAndServesTheirSiteAgain() {
    Running server = serve(worlds(apart));
    visit(worlds(apart), "crash").finish().exitedWith(137).failedSaying("rank 0 at site b");
    server.await("goes on without site b: rank 0 at site b .* was killed");
    Running streaming = visit(worlds(apart), "stream");
    // A send returns while its end is still in the gateway, so the second shows that one arrived.
    streaming.await("sent one\\s+sent one");
    assertThat(streaming.handle().destroyForcibly()).isTrue();
    server.await("goes on without site b: site a lost site b");
    visit(worlds(apart), "last").finish().passedOn(2);
    assertServed(server, "lost crash", "lost stream", "served last");
    assertThat(Link.between("b", "a", here.read("a-stats.json")).payloadBytes())
        .isGreaterThan(48 << 20);
  }

  private void buildExample() {
    for (Mpi mpi : Mpi.values()) {
      String model = mpi.toString().equals("mpich") ? "atmosphere" : "ocean";
      Object source = Checkout.ROOT.resolve("docs/examples/coupled/" + model + ".c");
      here.command(mpi.tool("mpicc"), "-Wall", "-Werror", source, "-o", model).run().succeeded();
    }
  }

  @Test
  @Tag("long")
  void theExampleAsksForSeparateWorlds() {
    buildExample();
    Job job = here.job("sea:1 air:1").with("--command", "air=./atmosphere").running("./ocean");
    assertThat(job.whole().run().exitedWith(1).err()).contains("run them with --separate-worlds");
  }

  @Test
  void theExampleKeepsItsHeatWithACommandForEachSite() {
    buildExample();
    Job job = worlds("sea:2 air:3").with("--command", "air=./atmosphere").running("./ocean");
    Running run = job.whole().start();
    run.finish().succeeded();
    double sea = Double.parseDouble(run.await("ocean on 2 ranks: .* to (\\S+)").group(1));
    double air = Double.parseDouble(run.await("atmosphere on 3 ranks: .* to (\\S+)").group(1));
    assertThat(4 * sea + air).isCloseTo(80, within(0.005));
    assertThat(air).isCloseTo(sea, within(0.5));
    job.assertSpanned();
  }

  @Test
  void anAcceptThatNobodyCanAnswerEndsTheRunWithTheFirstFailuresStatus() {
    Job job = worlds("a:2:openmpi b:1:mpich c:1").with("--command", "c=true");
    Result result = job.running(program, "abandoned", "{site}").whole().run().exitedWith(7);
    assertThat(result.err().lines())
        .satisfiesExactly(
            line -> assertThat(line).contains("rank 0 at site b", "MPI_Abort with code 7"),
            line -> assertThat(line).contains("at site a", "every other site has ended"));
  }

  @Test
  @Tag("long")
  void aSideMaySpanWorlds() {
    Job job = worlds("a:2:mpich b:2:openmpi c:3:mpich").running(program, "spanning", "{site}");
    assertThat(job.whole().run().succeeded().out().lines()).hasSize(3);
    assertThat(Link.parse(here.read("stats.json")))
        .filteredOn(link -> link.from().equals("c") || link.to().equals("c"))
        .hasSize(4)
        .allMatch(link -> link.payloadBytes() > 4 << 20);
  }

  @Test
  @Tag("long")
  void mergedWorldsShareAFileAtTheHomeSite() {
    worlds("a:2:openmpi b:3:mpich").running(program, "sharing", "{site}").whole().run().succeeded();
    assertThat(here.read("shared")).isEqualTo("bbbaa");
    assertThat(here.read("stats.json")).contains("\"home\": \"a\"");
  }

  @Test
  @Tag("long")
  void worldsConnectAgainAfterTheirLinkWasLost() throws IOException {
    Running server = serve(worlds(apart).with("--silence", 3));
    try (FaultyProxy network = new FaultyProxy(port)) {
      Running client = visit(worlds(apart.replace(":" + port, ":" + network.port())), "cut");
      server.await("busy with cut");
      client.await("waiting in cut");
      network.goDown();
      server.await("goes on without site b");
      network.reset();
      assertThat(client.finish().passedOn(2).err()).contains("site b lost site a");
    }
    assertServed(server, "lost cut", "served last");
  }

  @Test
  @Tag("long")
  void aClientMayStartFirstAndItsLastMessageCrossesASlowLink() throws IOException {
    try (FaultyProxy network = new FaultyProxy(port).slow()) {
      Job far = worlds(apart.replace(":" + port, ":" + network.port()));
      Running client = far.running(program, "parting", "b").as("b").start();
      client.await("parting at b");
      Running server = worlds(apart).running(program, "parting", "a").as("a").start();
      client.finish().passedOn(2);
      assertThat(network.bytesToServer()).isGreaterThan(48 << 20);
      assertThat(server.finish().passedOn(2).err()).doesNotContain("goes on without");
    }
  }

  @Test
  @Tag("long")
  void aRecordedJobMayUsePortsAndHaveACommandForEachSite() {
    String line = "=" + program + " tour {site}";
    Job job = here.job("a:2:openmpi b:2:mpich").with("--trace", "trace");
    job.with("--command", "a" + line, "--command", "b" + line).pass();
    assertThat(here.gridspan("trace", "summary", "trace", "--json").run().succeeded().out())
        .contains("MPI_Comm_accept", "MPI_Comm_connect");
  }

  @Test
  @Tag("long")
  void worldsComeAndGoThroughARelay() {
    String sites = "a:2:mpich b:2:openmpi";
    Object[] route = {"--relay", "127.0.0.1:" + port};
    Running server = serve(worlds(sites).with(route));
    Running relay =
        here.gridspan("relay", "--listen", route[1], "--key", here.key("key") + ".relay").start();
    relay.await("the relay listens");
    for (String how : List.of("whole", "whole", "last")) {
      assertThat(visit(worlds(sites).with(route), how).finish().passedOn(2).err())
          .doesNotContain("goes on without");
    }
    assertServed(server, "served whole", "served whole", "served last");
    relay.handle().destroy();
    relay.finish().succeeded();
  }

  @Test
  @Tag("long")
  void sitesThatDisagreeOnTheFlagSaySoAndTheSeparateOneGoesOn() {
    String complaint = "site a was started with --separate-worlds, and site b without";
    Running server = serve(worlds(apart));
    visit(here.job(apart), "last").finish().failedSaying(complaint);
    server.await(complaint);
    visit(worlds(apart), "last").finish().passedOn(2);
    assertServed(server, "served last");
  }
}
