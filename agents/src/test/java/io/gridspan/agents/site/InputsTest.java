package io.gridspan.agents.site;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.gridspan.agents.spool.PartFolder;
import io.gridspan.core.agent.Task;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Fetches from a server that breaks its first answer off. */
class InputsTest {
  private final byte[] content = new byte[600_000];
  private final List<Integer> offsets = new CopyOnWriteArrayList<>();
  private boolean honoursRange;
  private HttpServer server;
  private Inputs inputs;
  @TempDir Path folder;

  @BeforeEach
  void serve() throws IOException {
    new Random(1).nextBytes(content);
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
    inputs =
        new Inputs(
            new AgentApi("http://127.0.0.1:" + server.getAddress().getPort(), "c"),
            new PartFolder(folder),
            () -> false);
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    String range = Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst("Range"), "0");
    offsets.add(Integer.parseInt(range.replaceAll("\\D", "")));
    int from = honoursRange ? offsets.get(offsets.size() - 1) : 0;
    exchange.sendResponseHeaders(from == 0 ? 200 : 206, content.length - from);
    exchange
        .getResponseBody()
        .write(content, from, offsets.size() == 1 ? 200_000 : content.length - from);
    exchange.getResponseBody().flush();
    exchange.getResponseBody().close();
  }

  private List<Task.Input> file(String path, byte[] expected) throws NoSuchAlgorithmException {
    String sha256 = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(expected));
    return List.of(new Task.Input(path, sha256, content.length, true));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void goesOnWhereItBrokeOffEvenBehindAProxyThatDropsTheRange(boolean range) throws Exception {
    honoursRange = range;
    assertThatThrownBy(() -> inputs.fetch(file("sub/in", content))).isInstanceOf(IOException.class);

    inputs.fetch(file("sub/in", content));

    assertThat(offsets).isEqualTo(range ? List.of(0, 200_000) : List.of(0, 200_000, 0));
    assertThat(folder.resolve("work/sub/in")).hasBinaryContent(content).isExecutable();
  }

  @Test
  void refusesOtherBytesAndPathsThatLeadOut() {
    offsets.add(0);

    assertThatThrownBy(() -> inputs.fetch(file("in", new byte[1])))
        .isInstanceOf(Inputs.Unobtainable.class)
        .hasMessageContaining("checksum");
    assertThatThrownBy(() -> inputs.fetch(file("../claim", content)))
        .isInstanceOf(Inputs.Unobtainable.class)
        .hasMessageContaining("leads out");
  }
}
