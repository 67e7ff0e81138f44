package io.gridspan.agents.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.gridspan.agents.spool.PartFolder;
import io.gridspan.core.agent.Orders;
import io.gridspan.core.agent.Report;
import io.gridspan.core.job.OutputKind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A part behind a proxy that answers 404 while the portal is away. */
class AbsentPortalTest {
  private final ByteArrayOutputStream stored = new ByteArrayOutputStream();
  private volatile boolean away = true;
  private HttpServer proxy;
  private AgentApi api;
  @TempDir Path folder;

  @BeforeEach
  void serve() throws IOException {
    proxy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    proxy.createContext(
        "/",
        exchange -> {
          exchange.getRequestBody().transferTo(away ? OutputStream.nullOutputStream() : stored);
          exchange.sendResponseHeaders(away ? 404 : 200, 0);
          String body = away ? "404 page not found" : "{\"bytes\": " + stored.size() + "}";
          exchange.getResponseBody().write(body.getBytes(UTF_8));
          exchange.close();
        });
    proxy.start();
    api = new AgentApi("http://127.0.0.1:" + proxy.getAddress().getPort(), "c");
  }

  @AfterEach
  void stop() {
    proxy.stop(0);
  }

  @Test
  void keepsItsOutputForWhenThePortalIsBack() throws IOException {
    PartFolder part = new PartFolder(folder);
    Files.createDirectories(part.output(OutputKind.STDOUT).getParent());
    Files.writeString(part.output(OutputKind.STDOUT), "all of it");
    Outputs outputs = new Outputs(api, part);
    assertThatThrownBy(outputs::sendSome).hasMessageContaining("404");
    away = false;
    outputs.sendSome();
    assertThat(stored.toString(UTF_8)).isEqualTo("all of it");
  }

  @Test
  void endsWithoutItsTaskIfItWasClaimedAndThenStopped() throws Exception {
    PartFolder part = new PartFolder(folder);
    Files.writeString(part.claim(), "mine");
    Orders.Order order =
        new Orders.Order(part.id(), 1, Orders.Phase.STOP, "mine", Map.of(), "cancelled", false);
    Station station = new Station(api, null, List.of(), "", line -> {});
    assertThat(new Intake(station, part, () -> order).run().map(Report.Ending::cause))
        .contains(Report.Cause.STOPPED);
  }
}
