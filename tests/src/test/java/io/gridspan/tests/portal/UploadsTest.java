package io.gridspan.tests.portal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.agent.Report;
import io.gridspan.core.agent.Task;
import io.gridspan.core.api.JobView;
import io.gridspan.tests.support.Await;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** Quotas, aborted uploads and archives, as the store's folder and the user's account show them. */
class UploadsTest {
  @RegisterExtension static final SharedPortal PORTAL = new SharedPortal();
  private static final AtomicInteger USERS = new AtomicInteger();
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final Portal portal = PORTAL.get();
  private final Portal.Account user = portal.addUser("uploader" + USERS.incrementAndGet(), "USER");
  private final Api api = user.api();
  private final ScriptedSite site = ScriptedSite.online(api);

  @Test
  void holdsUploadsAndResultsToTheQuotaAndFreesItWithTheJob() {
    portal
        .admin()
        .call("PATCH", "/users/" + user.name(), Map.of("quotaBytes", 1 << 20))
        .expect(200);
    api.post("/uploads", new byte[8 << 20]).refused(413, "quota of 1 MiB");
    byte[] input = random(700_000);
    long job =
        api.submit(site.name + ":1", "program", "x", "files", List.of(api.file("in", input)));
    assertThat(used()).isEqualTo(700_000);
    api.post("/uploads", new byte[700_000]).refused(413, "quota");

    ScriptedSite.Claimed part = site.claim(job);
    String sha256 = part.task().work().files().get(0).sha256();
    assertThat(site.agent.send("GET", part.path() + "/inputs/" + sha256, null).bytes())
        .isEqualTo(input);
    part.result("large", new byte[700_000]).refused(413, "quota");
    part.result("small", new byte[1000]).expect(204);
    part.write(0, new byte[10]);
    part.end(Report.Cause.FAILED, 1, "");
    assertThat(used()).isEqualTo(701_010);

    Path stored = portal.file("store/" + sha256.substring(0, 2) + "/" + sha256);
    long twin = api.file("twin", new byte[0]).upload();
    assertThat(stored).exists();
    api.call("DELETE", "/jobs/" + job, null).expect(204);
    api.call("DELETE", "/uploads/" + twin, null).expect(204);
    assertThat(stored).doesNotExist();
    assertThat(used()).isZero();
  }

  @Test
  void keepsBytesThatAnotherJobStillUses() {
    byte[] input = random(1000);
    long job =
        api.submit(site.name + ":1", "program", "x", "files", List.of(api.file("in", input)));
    long again = api.post("/jobs/" + job + "/rerun", null).as(201, JobView.class).id();
    api.post("/jobs/" + job + "/cancel", null).expect(200);
    api.call("DELETE", "/jobs/" + job, null).expect(204);
    JsonNode file = api.get("/jobs/" + again + "/inputs").json(200).at("/items/0/id");
    assertThat(api.get("/jobs/" + again + "/files/" + file).bytes()).isEqualTo(input);
  }

  @Test
  void cleansUpAfterAnUploadThatIsAborted() throws IOException {
    File incoming = portal.file("store/incoming").toFile();
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), portal.port())) {
      String head =
          "POST /api/v1/uploads HTTP/1.1\r\nHost: portal\r\nAuthorization: Bearer %s\r\n"
              + "Content-Type: application/x-www-form-urlencoded\r\nContent-Length: 9000000\r\n\r\n";
      socket.getOutputStream().write(head.formatted(api.token()).getBytes(UTF_8));
      socket.getOutputStream().write(new byte[3_000_000]);
      assertThat(
              Await.until(
                  PATIENCE,
                  () ->
                      Stream.of(incoming.listFiles()).anyMatch(file -> file.length() > 2_000_000)))
          .as("the upload streams to disk")
          .isTrue();
    }
    assertThat(Await.until(PATIENCE, () -> incoming.list().length == 0)).isTrue();
    assertThat(api.get("/uploads").json(200).get("items")).isEmpty();
    assertThat(used()).isZero();
  }

  @Test
  void refusesArchivesThatEscapeOrExplodeAndKeepsNothingOfThem() throws IOException {
    byte[] innocent = random(5000);
    submit(zip("first", innocent, "../../escaped", new byte[1])).refused(400, "leads out");
    submit(zip("first", innocent, "zeros", new byte[65 << 20])).refused(413, "expand to 64 MiB");
    JsonNode uploads = api.get("/uploads").json(200).get("items");
    assertThat(used())
        .isEqualTo(uploads.get(0).get("size").asLong() + uploads.get(1).get("size").asLong());
    try (Stream<Path> files = Files.walk(portal.file("store"))) {
      assertThat(files.filter(file -> file.toFile().length() == innocent.length)).isEmpty();
    }

    long job =
        submit(zip("p/Makefile", innocent, "p/src/x.c", innocent)).as(201, JobView.class).id();
    Task.Work work = site.claim(job).task().work();
    assertThat(work.build()).isEqualTo(Task.Build.MAKE);
    assertThat(work.files().stream().map(Task.Input::path)).containsExactly("Makefile", "src/x.c");
  }

  private Answer submit(byte[] archive) {
    return api.post(
        "/jobs", Api.request(site.name + ":1", "files", List.of(api.file("My Code.ZIP", archive))));
  }

  private long used() {
    return api.get("/me").json(200).get("usedBytes").asLong();
  }

  private byte[] random(int size) {
    byte[] bytes = new byte[size];
    new Random(user.name().hashCode()).nextBytes(bytes);
    return bytes;
  }

  private static byte[] zip(String first, byte[] one, String second, byte[] two)
      throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      zip.putNextEntry(new ZipEntry(first));
      zip.write(one);
      zip.putNextEntry(new ZipEntry(second));
      zip.write(two);
    }
    return bytes.toByteArray();
  }
}
