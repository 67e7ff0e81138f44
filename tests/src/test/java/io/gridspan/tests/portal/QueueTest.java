package io.gridspan.tests.portal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.agent.Enrolment;
import io.gridspan.core.agent.Orders.Phase;
import io.gridspan.core.agent.PartState;
import io.gridspan.core.agent.Report.Cause;
import io.gridspan.core.agent.Task;
import io.gridspan.core.api.JobState;
import io.gridspan.core.api.JobView;
import io.gridspan.core.api.OutputPage;
import io.gridspan.tests.portal.ScriptedSite.Claimed;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** A job's way through the portal, with sites that say exactly what the test wants said. */
class QueueTest {
  @RegisterExtension static final SharedPortal PORTAL = new SharedPortal();

  private final Api api = PORTAL.get().admin();
  private final ScriptedSite one = ScriptedSite.online(api);
  private final ScriptedSite two = ScriptedSite.online(api);
  private final String both = one.name + ":2 " + two.name + ":3";

  @Test
  void holdsSitesAtTheBarrierAndThenGivesThemTheAddresses() {
    api.put("/sites/" + two.name + "/settings", Map.of("host", "login.example.org")).expect(200);
    long job = api.submit(both, "program", "solver");
    Claimed first = one.claim(job);
    Claimed second = two.claim(job);
    assertThat(first.task().meeting().key()).isEqualTo(second.task().meeting().key());
    assertThat(first.task().meeting().relay()).isNull();

    first.report(PartState.READY);
    second.report(PartState.PENDING);
    assertThat(api.job(job).detail()).isEqualTo("waiting for Slurm at site " + two.name);
    one.await(job, Phase.PREPARE);

    second.report(PartState.READY);
    assertThat(one.await(job, Phase.START).addresses())
        .isEqualTo(Map.of(two.name, "login.example.org:4000"));
    first.succeed();
    assertThat(api.job(job).state()).isEqualTo(JobState.RUNNING);
    second.succeed();
    assertThat(api.job(job).history().stream().map(event -> event.state().name()))
        .containsExactly("QUEUED", "BUILDING", "QUEUED", "RUNNING", "SUCCEEDED");
    api.post("/jobs/" + job + "/cancel", null).refused(409, "already succeeded");
  }

  @Test
  void failsAJobWhoseSiteMissesTheBarrier() {
    long job = api.submit(both, "program", "solver", "barrierSeconds", 1);
    Claimed first = one.claim(job);
    first.report(PartState.READY);
    assertThat(one.await(job, Phase.STOP).reason()).contains(two.name, "start barrier");
    first.end(Cause.STOPPED, 1, "stopped");
    assertThat(api.await(job, JobState.FAILED).detail()).contains("within 1 s");
  }

  @Test
  void acceptsOneClaimForAPart() {
    long job = api.submit(one.name + ":1", "program", "solver");
    Claimed part = one.claim(job);
    assertThat(part.put("/claims/c1", null).as(200, Task.class)).isEqualTo(part.task());
    part.put("/claims/c2", null).refused(409, "another claim");
    two.agent.send("PUT", part.path() + "/claims/c1", null).expect(404);
    part.end(Cause.LOST, 1, "its machine restarted");
    part.put("/claims/c1", null).refused(409, "has ended");
    assertThat(api.job(job).detail()).isEqualTo("site " + one.name + ": its machine restarted");
  }

  @Test
  void letsTheOtherCompilersFinishAfterABuildHasFailed() {
    long job = api.submit(both, "files", List.of(api.file("x.c", "int main")));
    one.claim(job).end(Cause.BUILD_FAILED, 1, "the build failed");
    Claimed second = two.claim(job);
    second.report(PartState.READY);
    two.await(job, Phase.STOP);
    second.end(Cause.STOPPED, 1, "stopped");
    assertThat(api.await(job, JobState.FAILED).detail()).contains(one.name, "the build failed");
  }

  @Test
  void queuesJobsBeyondASitesLimitsAndCancelsThemThere() {
    api.put("/sites/" + one.name + "/limits", Map.of("jobsPerUser", 1, "ranks", 2)).expect(200);
    api.post("/jobs", Api.request(one.name + ":3", "program", "x")).refused(400, "allows 2 ranks");
    long first = api.submit(one.name + ":1", "program", "x");
    long second = api.submit(one.name + ":1", "program", "x");
    long third = api.submit(one.name + ":1", "program", "x");
    api.await(third, job -> job.detail().contains("your other jobs"));
    api.call("DELETE", "/jobs/" + second, null).refused(409, "cancel it first");
    assertThat(api.post("/jobs/" + second + "/cancel", null).as(200, JobView.class).state())
        .isEqualTo(JobState.CANCELLED);

    Claimed running = one.claim(first);
    assertThat(one.orders("").parts()).hasSize(1);
    api.post("/jobs/" + first + "/cancel", null).expect(200);
    assertThat(one.await(first, Phase.STOP).reason()).isEqualTo("cancelled by admin");
    running.end(Cause.FAILED, 137, "killed");
    assertThat(api.job(first).state()).isEqualTo(JobState.CANCELLED);

    one.claim(third);
    api.call("DELETE", "/sites/" + one.name, null).expect(204);
    assertThat(api.await(third, JobState.FAILED).detail()).contains("was removed");
    one.poll("").expect(401);
  }

  @Test
  void waitsForASiteThatIsOffline() {
    ScriptedSite away = new ScriptedSite(api);
    long job = api.submit(one.name + ":1 " + away.name + ":1", "program", "x");
    api.await(job, view -> view.detail().contains(away.name + ", which is offline"));
    assertThat(one.orders("").parts()).isEmpty();
    away.await(job, Phase.PREPARE);
    api.post("/jobs/" + job + "/cancel", null).expect(200);
    api.await(job, JobState.CANCELLED);
  }

  @Test
  void storesEachByteOfOutputOnceHoweverItIsSent() {
    long job = api.submit(one.name + ":1", "program", "x");
    Claimed part = one.claim(job);
    Random random = new Random(3);
    byte[] output = new byte[5 << 20];
    random.nextBytes(output);
    long stored = 0;
    while (stored < output.length) {
      int from = (int) Math.min(output.length, Math.max(0, stored + random.nextInt(-9000, 2000)));
      int to = Math.min(output.length, from + random.nextInt(1 << random.nextInt(10, 21)));
      long expected = from > stored ? stored : Math.max(stored, to);
      stored = part.write(from, Arrays.copyOfRange(output, from, to));
      assertThat(stored).isEqualTo(expected);
    }
    part.end(Cause.FAILED, 3, "");
    assertThat(api.get("/jobs/" + job + "/log").bytes()).isEqualTo(output);

    ByteArrayOutputStream rest = new ByteArrayOutputStream();
    OutputPage page = new OutputPage(List.of(), 777, false);
    while (!page.ended()) {
      page = api.get("/jobs/" + job + "/output?offset=" + page.next()).as(200, OutputPage.class);
      page.pieces().forEach(piece -> rest.writeBytes(Base64.getDecoder().decode(piece.base64())));
    }
    assertThat(rest.toByteArray()).isEqualTo(Arrays.copyOfRange(output, 777, output.length));
    assertThat(api.job(job).exitStatus()).isEqualTo(3);
  }

  @Test
  void keepsTheResultsOfSitesApartAndHandsThemOutAsAttachments() throws IOException {
    long job = api.submit(both, "program", "x");
    Claimed first = one.claim(job);
    Claimed second = two.claim(job);
    String name = "out/r\u00e9sultat \"1\"+.html";
    first.result(name, "draft".getBytes(UTF_8)).expect(204);
    first.result(name, "<script>one".getBytes(UTF_8)).expect(204);
    second.result(name, "two".getBytes(UTF_8)).expect(204);
    first.result("../escape", new byte[1]).refused(400, "leads out");

    Map<String, String> zipped = new TreeMap<>();
    byte[] zip = api.get("/jobs/" + job + "/results.zip").expect(200).bytes();
    try (var in = new java.util.zip.ZipInputStream(new ByteArrayInputStream(zip))) {
      for (var entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        zipped.put(entry.getName(), new String(in.readAllBytes(), UTF_8));
      }
    }
    assertThat(zipped)
        .isEqualTo(Map.of(name, "<script>one", "site-" + two.name + "/" + name, "two"));

    JsonNode file = api.get("/jobs/" + job + "/results").json(200).get("items").get(0);
    Answer tail =
        api.call("GET", "/jobs/" + job + "/files/" + file.get("id"), null, "Range", "bytes=8-");
    assertThat(tail.expect(206).text()).isEqualTo("one");
    assertThat(tail.header("Content-Type")).isEqualTo("application/octet-stream");
    assertThat(tail.header("Content-Disposition")).startsWith("attachment").contains("r%C3%A9s");
    first.end(Cause.FAILED, 1, "");
    second.end(Cause.STOPPED, 1, "");
  }

  @Test
  void makesOneJobOfARequestThatIsRepeated() {
    Object request = Api.request(one.name + ":1", "files", List.of(api.file("x.c", "")));
    List<Long> ids =
        IntStream.range(0, 4)
            .mapToObj(
                twin ->
                    CompletableFuture.supplyAsync(
                        () -> api.call("POST", "/jobs", request, "Idempotency-Key", one.name),
                        task -> new Thread(task).start()))
            .toList()
            .stream()
            .map(answer -> answer.join().as(201, JobView.class).id())
            .distinct()
            .toList();
    assertThat(ids).hasSize(1);
    api.call("POST", "/jobs", Api.request(both, "program", "x"), "Idempotency-Key", one.name)
        .refused(409, "another request");

    long again = api.post("/jobs/" + ids.get(0) + "/rerun", null).as(201, JobView.class).id();
    assertThat(one.claim(again).task().work()).isEqualTo(one.claim(ids.get(0)).task().work());
    JsonNode newest = api.get("/jobs?limit=1").json(200);
    assertThat(newest.at("/items/0/id").asLong()).isEqualTo(again);
    assertThat(api.get("/jobs?cursor=" + newest.get("next")).json(200).at("/items/0/id").asLong())
        .isEqualTo(ids.get(0));
  }

  @Test
  void takesASitesTokenOnceAndThenDismissesTheEarlierAgent() {
    String token =
        api.post("/sites/" + one.name + "/token", null).json(200).get("token").asString();
    Api successor = Api.browser(api.url());
    Enrolment enrolment = new Enrolment(token, "", UUID.randomUUID().toString());
    successor.send("POST", "/agent/v1/enrolment", enrolment).expect(200);
    successor.send("POST", "/agent/v1/enrolment", enrolment).expect(200);
    one.poll("").expect(401);
    one.enrol(token).refused(401, "wrong, used or expired");
  }

  @Test
  void skipsFieldsOfANewerAgentButRefusesAUsersMistakes() {
    one.agent
        .send("POST", "/agent/v1/orders", "{\"new\": [{}], \"machine\": {\"gpus\": 2}}")
        .expect(200);
    String sites = "\"sites\": [{\"site\": \"a\", \"ranks\": 1}]";
    api.post("/jobs", "{" + sites + ", \"timelimit\": 5}").refused(400, "no field 'timelimit'");
    api.post("/jobs", "{" + sites + ", \"mail\": \"x\"}").refused(400, "mail must be one of");
    api.post("/jobs", "{" + sites + "}").refused(400, "nothing to run");
    api.post("/jobs", "{" + sites).refused(400, "not valid JSON");
    api.post("/jobs", "{\"sites\": [{\"ranks\": 1.5}]}").refused(400, "sites[0].ranks");
    api.post("/jobs", "{\"sites\": []}").refused(400, "at least one site");
    api.post("/jobs", "null").refused(400, "needs a body");
    api.post("/jobs", "{\"name\": \"" + "x".repeat(17 << 20) + "\"}").refused(413, "16 MiB");
    api.post("/jobs", Api.request("nowhere:1", "program", "x")).refused(404, "site 'nowhere'");
    api.post("/jobs", Api.request(two.name + ":1:openmpi", "program", "x"))
        .refused(400, "no openmpi");
    api.get("/jobs?limit=0").refused(400, "from 1 to 1000");
    api.get("/jobs?cursor=x").refused(400, "cursor");
    api.get("/jobs?state=DONE").refused(400, "'DONE'");
    api.get("/jobs/x").refused(400, "'x'");
    api.get("/nothing").refused(404, "route");
    api.call("PUT", "/jobs", "{}").refused(405, "PUT");
  }
}
