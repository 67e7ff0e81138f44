package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * A WebSocket that a test drives, as a guest's host or as a supervisor. It reads only when asked.
 */
final class ScriptedSocket implements WebSocket.Listener {
  private static final HttpClient HTTP = HttpClient.newHttpClient();
  private static final long PATIENCE_SECONDS = 60;

  /** Each message, and at last the code of the close. */
  private final BlockingQueue<Object> heard = new LinkedBlockingQueue<>();

  private final ByteArrayOutputStream partial = new ByteArrayOutputStream();
  private final WebSocket socket;

  /** The secret is empty for a guest. */
  ScriptedSocket(String url, String secret) {
    WebSocket.Builder builder = HTTP.newWebSocketBuilder();
    if (!secret.isEmpty()) {
      builder.header("Authorization", "Bearer " + secret);
    }
    socket = builder.buildAsync(URI.create(url.replaceFirst("http", "ws")), this).join();
  }

  /** The HTTP status with which such a socket is refused, or else 101. */
  static int statusOf(String url, String secret) {
    try {
      new ScriptedSocket(url, secret).socket.abort();
      return 101;
    } catch (CompletionException e) {
      return ((WebSocketHandshakeException) e.getCause()).getResponse().statusCode();
    }
  }

  WebSocket socket() {
    return socket;
  }

  CompletableFuture<WebSocket> offer(byte[] message) {
    return socket.sendBinary(ByteBuffer.wrap(message), true);
  }

  void send(byte[] message) {
    offer(message).orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS).join();
  }

  ByteBuffer next() {
    Object event = take();
    assertThat(event).as("a message, and not a close").isInstanceOf(ByteBuffer.class);
    return (ByteBuffer) event;
  }

  /** Skips the messages before it. A broken connection gives 1006. */
  int closeCode() {
    while (true) {
      if (take() instanceof Integer code) {
        return code;
      }
    }
  }

  private Object take() {
    socket.request(1);
    try {
      return Objects.requireNonNull(heard.poll(PATIENCE_SECONDS, TimeUnit.SECONDS), "nothing came");
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  @Override
  public void onOpen(WebSocket opened) {}

  @Override
  public CompletionStage<?> onBinary(WebSocket from, ByteBuffer data, boolean last) {
    byte[] bytes = new byte[data.remaining()];
    data.get(bytes);
    partial.writeBytes(bytes);
    if (last) {
      heard.add(ByteBuffer.wrap(partial.toByteArray()));
      partial.reset();
    } else {
      from.request(1);
    }
    return null;
  }

  @Override
  public CompletionStage<?> onClose(WebSocket from, int code, String reason) {
    heard.add(code);
    return null;
  }

  @Override
  public void onError(WebSocket from, Throwable error) {
    heard.add(1006);
  }
}
