package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.ProcessId;
import io.gridspan.core.agent.Orders;
import io.gridspan.core.agent.PartState;
import io.gridspan.core.agent.Task;
import io.gridspan.core.api.InvitationView;
import io.gridspan.core.api.JobState;
import io.gridspan.tests.support.Await;
import io.gridspan.tests.support.Result;
import io.gridspan.tests.support.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An elastic job at the portal: its build for portable nodes, its invitation and its preview. */
final class ElasticJobsTest {
  @RegisterExtension static final SharedPortal PORTAL = new SharedPortal();
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private static Api owner;

  @RegisterExtension final Workspace here = new Workspace();
  private final Portal portal = PORTAL.get();

  @BeforeAll
  static void addOwner() {
    owner = PORTAL.get().addUser("elastic-owner", "USER").api();
  }

  @Test
  void refusesWhatCannotBeElastic() {
    Object files = List.of(owner.file("main.f90", "end"));
    owner
        .post("/jobs", Api.request("a:1", "elastic", true, "files", files))
        .refused(400, "needs a C source file");
    owner
        .post("/jobs", Api.request("a:1", "elastic", true, "guestPatienceSeconds", 1))
        .refused(400, "from 2 to 3600");
    owner
        .post("/jobs", Api.request("a:1", "guestPatienceSeconds", 5))
        .refused(400, "only an elastic job");
    long plain = owner.submit(new ScriptedSite(owner).name + ":1", "program", "true");
    invite(plain).failedSaying("job " + plain + " is not elastic", "--elastic");
  }

  @Test
  void inviteGivesTheLinkUntilItIsRevokedOrTheJobEnds() {
    long job = submit(new ScriptedSite(owner).name + ":1", ScriptedGateway.PROGRAM);
    Result invited = invite(job).succeeded();
    assertThat(invited.out()).matches(portal.url() + "/join/[0-9a-f]{48}\n");
    assertThat(invited.err()).contains("other machines cannot use this link", "listen");
    Api guest = Api.browser(invited.out().strip());
    Answer page = guest.send("GET", "", null).expect(200);
    assertThat(page.header("Set-Cookie")).isEmpty();
    assertThat(page.header("Content-Security-Policy")).contains("'wasm-unsafe-eval'");
    assertThat(guest.send("GET", "/job", null).json(200).toString())
        .contains("\"owner\":\"elastic-owner\"", "\"state\":\"QUEUED\"", "\"open\":false");
    guest.send("GET", "/module.wasm", null).refused(409, "not been built");
    assertThat(invite(job, "--list").succeeded().out()).isEqualTo(invited.out());

    assertThat(invite(job, "--revoke").succeeded().out()).isEmpty();
    assertThat(guest.send("GET", "", null).expect(404).header("Set-Cookie")).isEmpty();
    guest.send("GET", "/inputs/0", null).refused(404, "revoked");
    InvitationView second =
        owner.put("/jobs/" + job + "/invitation", Map.of()).as(200, InvitationView.class);
    assertThat(second.listed()).isFalse();
    assertThat(invited.out()).doesNotContain(second.url());

    owner.post("/jobs/" + job + "/cancel", Map.of()).expect(200);
    invite(job).failedSaying("job " + job + " has ended");
    Api late = Api.browser(second.url());
    assertThat(late.send("GET", "/job", null).json(200).get("state").asString())
        .isEqualTo("CANCELLED");
    late.send("GET", "", null).expect(200);
    late.send("GET", "/inputs/0", null).refused(410, "has ended");
    assertThat(portal.process().soFar().both())
        .doesNotContain("/join/", second.url().replaceAll(".*/", ""));
  }

  @Test
  void theFarmsExamplesTakeGuests() {
    for (String example : List.of("minimise.c", "render.c")) {
      String job = owner.send("POST", "/jobs/examples/" + example, null).header("Location");
      owner.get(job + "/invitation").expect(200);
      owner.post(job + "/cancel", Map.of()).expect(200);
    }
  }

  @Test
  void aRunningJobServesItsModuleAndInputsAndTheyGoWithIt() throws NoSuchAlgorithmException {
    ScriptedGateway gateway = new ScriptedGateway(owner, "serves");
    Api guest = Api.browser(gateway.link());
    Answer module = guest.send("GET", "/module.wasm", null).expect(200);
    assertThat(module.header("Content-Type")).isEqualTo("application/wasm");
    assertThat(module.text()).startsWith("\0asm").contains("data/in.txt");
    assertThat(guest.send("GET", "/inputs/0", null, "Range", "bytes=2-4").expect(206).text())
        .isEqualTo("234");
    assertThat(guest.send("GET", "/inputs/1", null).text()).isEqualTo(ScriptedGateway.PROGRAM);
    gateway.part.result("secret.txt", new byte[1]).expect(204);
    guest.send("GET", "/inputs/2", null).refused(404, "no input 2");
    guest.send("GET", "/inputs/-1", null).refused(404, "no input -1");

    Api lender = portal.addUser("elastic-lender", "GUEST").api();
    String path = gateway.link().substring(portal.url().length());
    assertThat(owner.get("/invitations").text()).contains(path);
    assertThat(lender.get("/invitations").expect(200).text()).doesNotContain(path);
    owner.put("/jobs/" + gateway.job + "/invitation", Map.of("listed", true)).expect(200);
    assertThat(lender.get("/invitations").text()).contains(path);

    gateway.part.succeed();
    assertThat(lender.get("/invitations").text()).doesNotContain(path);
    assertThat(ScriptedSocket.statusOf(gateway.tunnelUrl(), gateway.secret())).isEqualTo(401);
    String sha256 =
        HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(module.bytes()));
    Path stored = portal.file("store/" + sha256.substring(0, 2) + "/" + sha256);
    assertThat(stored).exists();
    owner.call("DELETE", "/jobs/" + gateway.job, null).expect(204);
    assertThat(stored).doesNotExist();
    guest.send("GET", "/job", null).expect(404);
  }

  @Test
  void twoBuildsRunAtATimeTheBarrierWaitsAndCancelStopsOne() {
    ScriptedSite first = ScriptedSite.online(owner);
    ScriptedSite second = ScriptedSite.online(owner);
    long cancelled = submit(first.name + ":1", ScriptedGateway.PROGRAM);
    ProcessId doomed = Compilers.freeze(here, portal, cancelled);
    long held = submit(first.name + ":1 " + second.name + ":1", ScriptedGateway.PROGRAM);
    ProcessId slow = Compilers.freeze(here, portal, held);
    long third = submit(first.name + ":1", ScriptedGateway.PROGRAM);
    owner.await(third, JobState.BUILDING);

    List<ScriptedSite.Claimed> parts = List.of(first.claim(held), second.claim(held));
    assertThat(parts.get(0).task().guests().secret()).isNotEmpty();
    assertThat(parts.get(1).task().guests()).isEqualTo(new Task.Guests("", 8));
    parts.forEach(part -> part.report(PartState.READY));
    assertThat(owner.job(held).detail()).isEqualTo("waiting for the build for portable nodes");
    assertThat(Compilers.of(portal, third)).isEmpty();

    owner.post("/jobs/" + cancelled + "/cancel", Map.of()).expect(200);
    Compilers.freeze(here, portal, third);
    assertThat(Await.until(PATIENCE, () -> !doomed.isAlive())).isTrue();
    owner.post("/jobs/" + third + "/cancel", Map.of()).expect(200);
    Compilers.signal(here, slow, "CONT");
    second.await(held, Orders.Phase.START);
    parts.forEach(ScriptedSite.Claimed::succeed);
    assertThat(
            Await.until(PATIENCE, () -> portal.file("portable/builds").toFile().list().length == 0))
        .isTrue();
  }

  @Test
  void aFailedPortableBuildFailsTheJobWithItsMessages() {
    here.write(
        "main.c",
        "#ifdef GRIDSPAN_PORTABLE\n#error ONLY_NATIVE\n#endif\n" + ScriptedGateway.PROGRAM);
    Result result =
        owner.into(here.gridspan("submit", "--site", "a:1", "--elastic", "--wait", "main.c")).run();
    assertThat(result.exitedWith(1).err())
        .contains("gridspan: from the build for portable nodes:", "error: ONLY_NATIVE")
        .containsPattern("job \\d+ FAILED: portable nodes: \\S");
  }

  @Test
  void theFirstSitesPreviewArrivesWhileTheJobRunsAndALinkDoesNot() {
    // Each step lasts until the test has put its cue into the job's folder.
    String script =
        """
        #!/bin/sh
        await() { until [ -e "$1" ]; do sleep 0.05; done; }
        printf hidden >other && ln -s other preview.png && echo linked && await one
        printf first >new && mv new preview.png && await two
        printf second >new && mv new preview.png && await three
        printf last >new && mv new preview.png
        """;
    long job = owner.submit("a:1", "files", List.of(owner.file("paint.sh", script)));
    String preview = "/jobs/" + job + "/preview";
    owner.await(job, view -> owner.log(job).contains("linked"));
    assertThat(Await.until(Duration.ofMillis(1200), () -> owner.get(preview).status() != 404))
        .isFalse();
    Path work = workFolder("paint.sh");
    for (List<String> step : List.of(List.of("one", "first"), List.of("two", "second"))) {
      here.command("touch", work.resolve(step.get(0))).run().succeeded();
      owner.await(job, view -> owner.get(preview).text().equals(step.get(1)));
    }
    here.command("touch", work.resolve("three")).run().succeeded();
    owner.await(job, JobState.SUCCEEDED);
    Answer last = owner.get(preview).expect(200);
    assertThat(last.text()).isEqualTo("last");
    assertThat(last.header("Content-Type")).isEqualTo("image/png");
    assertThat(last.header("X-Content-Type-Options")).isEqualTo("nosniff");
  }

  private Path workFolder(String holding) {
    return Stream.of(portal.file("sites/a/parts").toFile().listFiles())
        .map(part -> part.toPath().resolve("work"))
        .filter(work -> Files.exists(work.resolve(holding)))
        .findAny()
        .orElseThrow();
  }

  private Result invite(Object... words) {
    return owner.into(here.gridspan("invite")).add(words).run();
  }

  private static long submit(String sites, String source) {
    return owner.submit(sites, "elastic", true, "files", List.of(owner.file("main.c", source)));
  }
}
