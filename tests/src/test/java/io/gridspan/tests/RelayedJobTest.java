package io.gridspan.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.tests.support.Job;
import io.gridspan.tests.support.Link;
import io.gridspan.tests.support.Programs;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code gridspan run --relay}, with a relay that is a process of its own. */
final class RelayedJobTest {
  @RegisterExtension final Workspace here = new Workspace();
  private final String program = Programs.c("job");
  private final String address = "127.0.0.1:" + Workspace.freePort();

  private Running startRelay() {
    Running relay =
        here.gridspan("relay", "--listen", address, "--key", here.key("key") + ".relay").start();
    relay.await("the relay listens at " + address);
    return relay;
  }

  private Job job(String sites) {
    return here.job(sites).with("--relay", address);
  }

  private static void stop(Running relay) {
    relay.handle().destroy();
    assertThat(relay.finish().succeeded().out()).isEmpty();
  }

  @Test
  @Tag("long")
  void sitesWithAndWithoutAnAddressMeetThoughTheRelayIsLateAndRestarts() {
    Job job =
        job("c:1:mpich b:1:openmpi@127.0.0.1:" + Workspace.freePort() + " a:1:openmpi")
            .running(program, "noise");
    Running c = job.as("c").start();
    c.await("site a at the relay " + address + " \\(Connection refused\\)");
    Running relay = startRelay();
    Running b = job.as("b").start();
    b.await("site b is waiting for site a");
    relay.handle().destroyForcibly();
    relay.finish().exitedWith(137);
    relay = startRelay();
    job.passed("c", c, b, job.as("a").start());
    assertThat(Link.between("c", "a", here.read("a-stats.json")).wireBytes())
        .isGreaterThan(16 << 20);
    stop(relay);
  }

  @Test
  @Tag("long")
  void runsThatShareAKeyKeepApart() {
    Running relay = startRelay();
    Job one = job("a:1:openmpi b:1:openmpi").with("--name", "one").running(program, "noise");
    Job two = job("a:1:mpich b:2:mpich").with("--name", "größe 2").running(program, "noise");
    Running oneA = one.as("a").start();
    Running twoB = two.as("b").start();
    List.of(oneA, twoB).forEach(site -> site.await("has not come with this key and --name"));
    job("a:1:openmpi b:1:mpich").with("--key", "key").running(program, "noise").pass();
    Running twoA = two.as("a").start();
    Running oneB = one.as("b").start();
    oneA.finish().passedOn(2);
    twoA.finish().passedOn(3);
    List.of(oneB, twoB).forEach(site -> site.finish().succeeded());
    stop(relay);
  }

  @Test
  @Tag("long")
  void anUnreachableRelayATakenPortAndAWrongKeyAreNamed() {
    Job job = job("a:1:openmpi b:1:openmpi").with("--wait", 3).running(program, "noise");
    job.as("a").run().failedSaying("gave up", "the relay " + address, "Connection refused");
    Running relay = startRelay();
    here.gridspan("relay", "--listen", address, "--key", "key.relay")
        .run()
        .exitedWith(1)
        .failedSaying("cannot listen at " + address, "in use");
    job.as("b", "other-key").run().failedSaying("the relay at " + address, "different key");
    relay.await("dropped a connection .* it has a different key");
    stop(relay);
  }

  @ParameterizedTest(name = "site {0}")
  @CsvSource({"a, b", "b, a"})
  @Tag("long")
  void aKilledSiteIsNotWaitedFor(String lost, String left) {
    Running relay = startRelay();
    Job job = job("a:1:openmpi b:1:mpich").with("--silence", 3600).running(program, "linger");
    Running victim = job.as(lost).start();
    Running survivor = job.as(left).start();
    survivor.await("has process id");
    assertThat(victim.handle().destroyForcibly()).isTrue();
    survivor.finish().exitedWith(1).failedSaying("lost site " + lost, "its gateway was killed");
    stop(relay);
  }

  @Test
  @Tag("long")
  void aRelayThatStaysAwayEndsTheJobAtBothSites() {
    Running relay = startRelay();
    Job job = job("a:1:openmpi b:1:mpich").with("--silence", 3).running(program, "linger");
    List<Running> sites = List.of(job.as("a").start(), job.as("b").start());
    sites.forEach(site -> site.await("has process id"));
    assertThat(relay.handle().destroyForcibly()).isTrue();
    for (Running site : sites) {
      site.finish().exitedWith(1).failedSaying("lost site", "the relay at " + address);
    }
  }
}
