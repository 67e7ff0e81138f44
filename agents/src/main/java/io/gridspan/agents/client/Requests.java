package io.gridspan.agents.client;

import io.gridspan.agents.http.Json;
import io.gridspan.agents.http.PortalClient;
import io.gridspan.agents.http.PortalClient.Body;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The kinds of request that commands send. Each outlasts a restart of the portal. */
final class Requests {
  private final PortalClient portal;
  private final Retries retries;

  /** Takes the body of a successful answer. */
  interface Reader<T> {
    T read(InputStream body) throws IOException;
  }

  Requests(PortalClient portal, Consumer<String> log) {
    this.portal = portal;
    this.retries = new Retries(portal.url(), log);
  }

  /** {@code parameters} are those of a generic record. */
  <T> T get(String path, Class<T> type, Class<?>... parameters) throws IOException {
    return retries.until(Retries.RESTART, () -> portal.call("GET", path, null, type, parameters));
  }

  /** For one who follows a job, and so waits for as long as the portal is away. */
  <T> T follow(String path, Class<T> type) throws IOException {
    return retries.until(Retries.FOREVER, () -> portal.call("GET", path, null, type));
  }

  /** For a request that does no harm if it arrives twice. */
  <T> T call(String method, String path, @Nullable Body body, Class<T> type) throws IOException {
    return retries.until(Retries.RESTART, () -> portal.call(method, path, body, type));
  }

  /** The same, where the answer says nothing of use. */
  void send(String method, String path, @Nullable Body body) throws IOException {
    retries.until(
        Retries.RESTART,
        () -> {
          sendWithoutRetry(method, path, body);
          return path;
        });
  }

  void sendWithoutRetry(String method, String path, @Nullable Body body) throws IOException {
    portal.open(method, path, body, Map.of()).close();
  }

  /** However often it has to be sent, the portal carries it out once. */
  <T> T postOnce(String path, Object request, Class<T> answer) throws IOException {
    Body body = Body.json(request);
    Map<String, String> once = Map.of("Idempotency-Key", UUID.randomUUID().toString());
    return retries.untilAnswered(
        () -> {
          try (InputStream in = portal.open("POST", path, body, once)) {
            return Json.read(in.readNBytes(PortalClient.MAX_JSON_BYTES), answer);
          }
        });
  }

  /** A failure of the reader counts as one of the request. */
  <T> T read(String path, Map<String, String> headers, Reader<T> reader) throws IOException {
    return retries.until(
        Retries.RESTART,
        () -> {
          try (InputStream in = portal.open("GET", path, null, headers)) {
            return reader.read(in);
          }
        });
  }
}
