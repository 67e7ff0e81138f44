package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.agent.Orders;
import io.gridspan.core.agent.PartState;
import io.gridspan.core.agent.Report;
import io.gridspan.core.agent.Task;
import io.gridspan.core.api.JobState;
import io.gridspan.core.api.MachineView;
import io.gridspan.core.guest.GuestMessage;
import io.gridspan.core.guest.TunnelMessage;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the portal allows a machine, and tells it. The test plays all sites. */
final class MachineRulesTest {
  @RegisterExtension static final SharedPortal PORTAL = new SharedPortal();
  private static final int VIOLATED_POLICY = 1008;

  private static Api owner;

  private final ScriptedGateway first = new ScriptedGateway(owner, "with machines");
  private final ScriptedSite site = ScriptedSite.online(owner);
  private final String route = "/jobs/" + first.job + "/machines/" + site.name;

  @BeforeAll
  static void addOwner() {
    owner = PORTAL.get().addUser("machine-owner", "USER").api();
  }

  @Test
  void aMachineHoldsOnlyASecretThatAttachesItsOwnRanks() {
    owner.put(route, Map.of("ranks", 3)).expect(200);
    ScriptedSite.Claimed machine = claim();
    Task task = machine.task();
    String secret = task.visit().secret();
    assertThat(task.meeting().key()).isEmpty();
    assertThat(task.guests()).isNull();
    String url = owner.url() + machine.path().replace("/agent/v1/parts", "/guests/v1/machines");
    assertThat(ScriptedSocket.statusOf(url, first.secret())).isEqualTo(401);
    assertThat(ScriptedSocket.statusOf(first.tunnelUrl(), secret)).isEqualTo(401);

    assertRefused(new ScriptedSocket(url, secret), attach(secret, 4));
    assertRefused(new ScriptedSocket(url, secret), attach("ab".repeat(16), 3));
    assertRefused(first.call(), attach(secret, 3));
    first.awaitAnswer();
    new ScriptedSocket(url, secret).send(attach(secret, 3).encode());
    TunnelMessage heard;
    do {
      heard = first.hear();
    } while (heard instanceof TunnelMessage.Close);
    assertThat(GuestMessage.decode(((TunnelMessage.Pass) heard).message()))
        .isEqualTo(attach(secret, 3));

    first.part.succeed();
    assertThat(ScriptedSocket.statusOf(url, secret)).isEqualTo(410);
    assertThat(site.await(first.job, Orders.Phase.START).leave()).isTrue();
    owner.put(route, Map.of("ranks", 3)).refused(409, "is ending");
    machine.end(Report.Cause.FAILED, 9, "too late");
    assertThat(owner.await(first.job, JobState.SUCCEEDED).detail()).isEmpty();
    assertThat(ScriptedSocket.statusOf(url, secret)).isEqualTo(401);
  }

  @Test
  void aMachineKeepsToItsSitesLimitsAndItsFailureLeavesTheJobAlone() {
    owner
        .put(
            "/sites/" + site.name + "/limits",
            Map.of("jobs", 1, "jobsPerUser", 4, "ranks", 600, "seconds", 90))
        .expect(200);
    owner.put(route, Map.of("ranks", 601)).refused(400, "allows 600 ranks");
    owner.put(route, Map.of("ranks", 501)).refused(400, "500 portable ranks");
    owner.put(route, Map.of("ranks", 0)).refused(400, "ranks");
    owner.put(route, Map.of("ranks", 2, "mpi", "openmpi")).refused(400, "has no openmpi");
    Api admin = PORTAL.get().admin();
    admin
        .put(
            "/jobs/" + first.job + "/machines/" + ScriptedSite.online(admin).name,
            Map.of("ranks", 1))
        .refused(403, "the owner of job");

    ScriptedSite.Claimed earlier = site.claim(owner.submit(site.name + ":1", "program", "true"));
    owner.put(route, Map.of("ranks", 2)).expect(200);
    assertThat(owner.put(route, Map.of("ranks", 2)).as(200, MachineView.class).number()).isOne();
    owner.put(route, Map.of("ranks", 3)).refused(409, "have it leave first");
    owner.await(first.job, job -> job.machines().get(0).detail().contains("waiting for earlier"));
    earlier.end(Report.Cause.STOPPED, 1, "");
    ScriptedSite.Claimed machine = claim();
    assertThat(machine.task().work().timeLimitSeconds()).isEqualTo(90);

    machine.end(Report.Cause.BUILD_FAILED, 2, "the build failed");
    assertThat(owner.job(first.job).state()).isEqualTo(JobState.RUNNING);
    assertThat(owner.job(first.job).machines()).singleElement().matches(MachineView::failed);
    assertThat(owner.log(first.job))
        .containsOnlyOnce("without site " + site.name + ": the build failed");

    owner.put(route, Map.of("ranks", 3)).expect(200);
    assertThat(owner.call("DELETE", route, null).as(200, MachineView.class).state())
        .isEqualTo(PartState.ENDED);
    first.part.succeed();
    owner.await(first.job, JobState.SUCCEEDED);
  }

  @Test
  void aMachineIsRefusedWhereItWouldWaitForItsOwnJob() {
    String own = owner.job(first.job).parts().get(0).site();
    owner
        .put(
            "/sites/" + own + "/limits",
            Map.of("jobs", 4, "jobsPerUser", 1, "ranks", 9, "seconds", 90))
        .expect(200);
    owner
        .put("/jobs/" + first.job + "/machines/" + own, Map.of("ranks", 1))
        .refused(409, "would wait there until job");
    first.part.succeed();
  }

  private ScriptedSite.Claimed claim() {
    return site.claim(first.job, Orders.Phase.START);
  }

  private static GuestMessage attach(String secret, int ranks) {
    return new GuestMessage.Attach(GuestMessage.VERSION, secret, false, 0, "m", ranks);
  }

  private static void assertRefused(ScriptedSocket socket, GuestMessage attach) {
    socket.send(attach.encode());
    assertThat(socket.closeCode()).isEqualTo(VIOLATED_POLICY);
  }
}
