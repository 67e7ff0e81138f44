package io.gridspan.agents.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.gridspan.agents.http.Json;
import io.gridspan.agents.http.PortalClient;
import io.gridspan.core.api.FileView;
import io.gridspan.core.api.JobRequest;
import io.gridspan.core.api.OutputPage;
import io.gridspan.core.api.Page;
import io.gridspan.core.api.UploadView;
import io.gridspan.core.job.OutputKind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The client against a server that gives a script of answers which a sound portal never would. */
@Timeout(60)
class UnreliablePortalTest {
  private static final Map<String, Object> ENDED_JOB =
      Map.of("id", 7, "state", "SUCCEEDED", "parts", List.of());
  private static final HttpHandler HANG_UP = HttpExchange::close;

  private final Queue<HttpHandler> answers = new ConcurrentLinkedQueue<>();
  private final List<HttpExchange> requests = new CopyOnWriteArrayList<>();
  private final List<String> log = new CopyOnWriteArrayList<>();
  @TempDir Path folder;
  private HttpServer server;
  private JobApi api;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.getRequestBody().readAllBytes();
          requests.add(exchange);
          answers.remove().handle(exchange);
        });
    server.start();
    api =
        new JobApi(
            new PortalClient("http://127.0.0.1:" + server.getAddress().getPort(), "t"), log::add);
  }

  @AfterEach
  void stop() {
    server.stop(0);
    assertThat(answers).as("answers that were not asked for").isEmpty();
  }

  private static HttpHandler text(int status, String text, int announcedBytes) {
    return exchange -> {
      exchange.sendResponseHeaders(status, announcedBytes);
      exchange.getResponseBody().write(text.getBytes(UTF_8));
      exchange.getResponseBody().flush();
      exchange.close();
    };
  }

  private static HttpHandler json(int status, Object value) {
    return text(status, Json.write(value), 0);
  }

  private static JobRequest request() throws IOException {
    byte[] job = "{\"sites\": [{\"site\": \"a\", \"ranks\": 1}]}".getBytes(UTF_8);
    return Json.read(job, JobRequest.class);
  }

  private static FileView file(String path, String contents) throws NoSuchAlgorithmException {
    byte[] sum = MessageDigest.getInstance("SHA-256").digest(contents.getBytes(UTF_8));
    return new FileView(1, "a", path, contents.length(), HexFormat.of().formatHex(sum), false);
  }

  private static OutputPage.Piece piece(String site, OutputKind stream, String text) {
    return new OutputPage.Piece(
        0, site, stream, Base64.getEncoder().encodeToString(text.getBytes(UTF_8)));
  }

  @Test
  void aSubmissionWhoseAnswerIsLostIsRepeatedUnderTheSameKey() throws IOException {
    answers.addAll(List.of(HANG_UP, text(502, "proxy", 5), json(201, ENDED_JOB)));
    assertThat(api.submit(request()).id()).isEqualTo(7);
    assertThat(
            requests.stream()
                .map(sent -> sent.getRequestHeaders().getFirst("Idempotency-Key"))
                .distinct())
        .singleElement()
        .isNotNull();
    assertThat(log).singleElement().asString().endsWith("trying again");
  }

  @Test
  void aPortalThatNeverAnsweredIsSoonGivenUp() {
    server.stop(0);
    assertThatThrownBy(() -> api.job(7))
        .hasMessageContaining("Connection refused; check GRIDSPAN_URL");
  }

  @Test
  void aRefusalIsFinalAndSaysWhy() {
    answers.addAll(List.of(json(409, Map.of("detail", "it has ended")), text(401, "no", 2)));
    assertThatThrownBy(() -> api.cancel(7)).hasMessage("it has ended");
    assertThatThrownBy(() -> api.cancel(7)).hasMessageEndingWith("does not accept this token");
  }

  @Test
  void anUploadThatArrivesChangedIsWithdrawn() throws IOException {
    answers.add(json(201, new UploadView(1, 4, "0".repeat(64))));
    answers.add(text(204, "", -1));
    JobFiles files =
        new JobFiles(folder, List.of(Files.writeString(folder.resolve("f"), "data")), true);
    assertThatThrownBy(() -> new Submission(request(), files.entries()).send(api))
        .hasMessageContaining("f was damaged");
    assertThat(requests.get(1).getRequestMethod()).isEqualTo("DELETE");
  }

  @Test
  void followingGoesOnFromItsOffset() throws IOException {
    var first =
        List.of(
            piece("b", OutputKind.BUILD, "warning\n"), piece("a", OutputKind.STDOUT, "one\ntw"));
    var last = List.of(piece("a", OutputKind.STDERR, "oops"), piece("a", OutputKind.STDOUT, "o"));
    answers.add(json(200, new OutputPage(first, 14, false)));
    answers.add(text(200, "{\"pieces\": [", 500));
    answers.add(json(200, new OutputPage(last, 19, true)));
    answers.add(json(200, ENDED_JOB));
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    new JobLog(api, 7, new Terminal(out, err)).follow();
    assertThat(out.toString(UTF_8)).isEqualTo("one\ntwo");
    assertThat(err.toString(UTF_8)).isEqualTo("gridspan: from the build at site b:\nwarning\noops");
    assertThat(requests.subList(0, 3))
        .map(sent -> sent.getRequestURI().getQuery().replaceFirst("&.*", ""))
        .containsExactly("offset=0", "offset=14", "offset=14");
  }

  @Test
  void aDownloadResumesChecksAndStaysInItsFolder() throws Exception {
    Path target = Files.createDirectory(folder.resolve("target"));
    Path outside = Files.createDirectory(folder.resolve("outside"));
    Files.createSymbolicLink(target.resolve("link"), outside);
    Files.createSymbolicLink(
        target.resolve("empty"), Files.writeString(outside.resolve("mine"), "mine"));
    Files.writeString(target.resolve("damaged"), "earlier");
    List<FileView> refused =
        List.of(
            file("../up", ""),
            file(outside + "/absolute", ""),
            file("link/through", ""),
            file("damaged", "good"));
    answers.add(json(200, ENDED_JOB));
    answers.add(json(200, new Page<>(refused, 4L)));
    answers.add(
        json(200, new Page<>(List.of(file("d/é f", "0123456789"), file("empty", "")), null)));
    answers.addAll(List.of(text(200, "evil", 4), text(200, "0123", 10), text(206, "456789", 6)));

    List<Path> saved = new ArrayList<>();
    assertThat(new Download(api, 7, target).run(saved::add, log::add)).isFalse();

    assertThat(saved).containsExactly(target.resolve("d/é f"), target.resolve("empty"));
    assertThat(saved.get(0)).hasContent("0123456789");
    assertThat(requests.get(5).getRequestHeaders().getFirst("Range")).isEqualTo("bytes=4-");
    assertThat(log).hasSize(4).last().asString().contains("wrong checksum");
    assertThat(target.resolve("damaged")).hasContent("earlier");
    assertThat(target.toFile().list()).containsExactlyInAnyOrder("link", "empty", "damaged", "d");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("target", "outside");
    assertThat(outside.toFile().listFiles())
        .singleElement()
        .satisfies(mine -> assertThat(mine).hasContent("mine"));
  }
}
