package io.gridspan.tests.portal;

import static io.gridspan.tests.portal.Repository.chrome;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.gridspan.core.api.TraceState;
import io.gridspan.core.api.TraceView;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Traces that stay on another server. Both servers here are the test's own, and one is allowed. */
@Tag("long")
final class RemoteTracesTest {
  @RegisterExtension final Workspace here = new Workspace();

  private final Map<String, String> files = new ConcurrentHashMap<>();
  private final AtomicInteger forbiddenRequests = new AtomicInteger();
  private String allowed;
  private String forbidden;
  private Repository repository;

  @BeforeEach
  void start() throws IOException {
    forbidden =
        serve(
            exchange -> {
              forbiddenRequests.incrementAndGet();
              answer(exchange);
            });
    allowed = serve(this::answer);
    String hosts = "traces.hosts = " + URI.create(allowed).getAuthority();
    repository =
        new Repository(
            new Portal(here, "local-sites =", hosts, "limits.remote = 64K")
                .brief()
                .start()
                .admin());
  }

  @Test
  void indexesARemoteFileWithoutStoringItAndNeverServesAnotherInItsPlace() {
    String content = chrome("remote", 2);
    files.put("/run.json", content);
    TraceView trace = register("/run.json?token=hush");
    String path = "/traces/" + trace.id();
    Api api = repository.api();
    assertThat(trace.execution().ranks()).isEqualTo(2);
    assertThat(api.get(path).text()).contains(allowed + "/run.json").doesNotContain("hush");
    assertThat(repository.usedBytes()).isZero();
    assertThat(repository.found("region=remote")).containsExactly(trace.id());
    assertThat(api.get(path + "/file").expect(200).text()).isEqualTo(content);
    assertThat(repository.archive("id=" + trace.id())).containsValue(content);
    long segment = api.post(path + "/segments", Map.of("to", 0.5)).json(201).get("id").asLong();
    assertThat(repository.await(segment).execution().seconds()).isEqualTo(0.5);

    files.put("/run.json", chrome("remote", 3));
    api.get(path + "/file").refused(409, "has changed");
    assertThat(repository.archive("id=" + trace.id()).get("LEFT-OUT.txt")).contains("has changed");
    api.get(path + "/profile").expect(200);
    files.remove("/run.json");
    assertThat(api.post(path + "/check", null).as(200, TraceView.class).remote().problem())
        .contains("404");
    files.put("/run.json", content);
    assertThat(api.post(path + "/check", null).as(200, TraceView.class).remote().problem())
        .isEmpty();
  }

  @Test
  void asksOnlyAllowedHostsAndNamesWhatWentWrong() {
    files.put("/run.json", chrome("work", 2));
    files.put("/short.json", chrome("work", 2));
    files.put("/large.json", chrome("work", 1000));
    repository
        .api()
        .post("/traces", Map.of("url", forbidden + "/run.json"))
        .refused(403, "traces.hosts");
    assertThat(register("/elsewhere").detail()).contains("redirects elsewhere", "traces.hosts");
    assertThat(forbiddenRequests).hasValue(0);

    assertThat(register("/moved").state()).isEqualTo(TraceState.READY);
    assertThat(register("/circle").detail()).contains("more than 5 times");
    assertThat(register("/short.json").detail())
        .startsWith("cannot fetch " + allowed + "/short.json");
    assertThat(register("/large.json").detail()).contains("larger than the portal's limit");
    TraceView late = register("/late.json");
    assertThat(late.detail()).contains("status 404");
    files.put("/late.json", chrome("work", 2));
    repository.api().post("/traces/" + late.id() + "/retry", null).expect(200);
    assertThat(repository.await(late.id()).state()).isEqualTo(TraceState.READY);
  }

  private TraceView register(String path) {
    return repository.send(Map.of("url", allowed + path)).get(0);
  }

  private String serve(HttpHandler handler) throws IOException {
    HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext("/", handler);
    server.start();
    here.atEnd(() -> server.stop(0));
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private void answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    String target =
        Map.of("/moved", "/run.json", "/circle", "/circle", "/elsewhere", forbidden + "/run.json")
            .get(path);
    try (exchange) {
      if (target != null) {
        exchange.getResponseHeaders().add("Location", target);
        exchange.sendResponseHeaders(302, -1);
      } else if (files.containsKey(path)) {
        byte[] body = files.get(path).getBytes(UTF_8);
        exchange.sendResponseHeaders(200, body.length + (path.equals("/short.json") ? 1 : 0));
        exchange.getResponseBody().write(body);
        // Unlike the exchange's own close, this fails on a short body, and so ends the connection.
        exchange.getResponseBody().close();
      } else {
        exchange.sendResponseHeaders(404, -1);
      }
    }
  }
}
