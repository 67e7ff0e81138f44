package io.gridspan.agents.http;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Opens WebSockets to one portal, through the proxy that the environment names. */
public final class WebSockets {
  private static final Duration CONNECT_LIMIT = Duration.ofSeconds(10);
  private static final int MAX_MESSAGE_BYTES = 1 << 20;
  private static final long MAX_QUEUED_BYTES = 192 << 20;
  private static final long CLOSE_MS = 1000;

  private final String base;
  private final Optional<WebProxy> proxy;
  private @Nullable HttpClient client;

  /** The address is that of {@link PortalClient#url}. */
  public WebSockets(URI portal) {
    this(portal, System.getenv());
  }

  WebSockets(URI portal, Map<String, String> environment) {
    base = portal.toString().replaceFirst("(?i)^http", "ws");
    proxy = WebProxy.to(portal, true, environment);
  }

  /**
   * Whole binary messages go to {@code onMessage}, one at a time; each has a buffer of its own.
   *
   * @param token a bearer token, or empty
   * @throws Refusal if the portal answers with an HTTP status
   */
  public Connection open(String path, String token, Consumer<ByteBuffer> onMessage)
      throws IOException, InterruptedException {
    long startNs = System.nanoTime();
    WebSocket.Builder builder = client().newWebSocketBuilder().connectTimeout(CONNECT_LIMIT);
    if (!token.isEmpty()) {
      builder.header("Authorization", "Bearer " + token);
    }
    Reader reader = new Reader(onMessage);
    try {
      return new Connection(builder.buildAsync(URI.create(base + path), reader).get(), reader.end);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof WebSocketHandshakeException refused) {
        int status = refused.getResponse().statusCode();
        String guess = "the portal refused a WebSocket with status " + status;
        throw new Refusal(
            status, proxy.map(via -> via.describeStatus(status)).orElse(guess), false);
      }
      if (proxy.isPresent() && e.getCause() instanceof IOException failure) {
        throw proxy.get().explain(failure, startNs);
      }
      throw new IOException("cannot reach the portal: " + e.getCause(), e);
    }
  }

  private synchronized HttpClient client() throws IOException {
    if (client == null) {
      HttpClient.Builder builder = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
      if (proxy.isPresent()) {
        builder.proxy(ProxySelector.of(proxy.get().address()));
      }
      client = builder.build();
    }
    return client;
  }

  /** An open WebSocket. Safe for several threads. */
  public static final class Connection {
    private final WebSocket socket;
    private final CompletableFuture<Boolean> end;
    private final AtomicLong queuedBytes = new AtomicLong();
    private CompletableFuture<?> written = CompletableFuture.completedFuture(true);

    private Connection(WebSocket socket, CompletableFuture<Boolean> end) {
      this.socket = socket;
      this.end = end;
      end.thenRun(socket::abort);
    }

    /** Queues the message without waiting; a queue of over 192 MiB breaks the connection. */
    public synchronized void send(byte[] message) {
      if (queuedBytes.addAndGet(message.length) > MAX_QUEUED_BYTES) {
        abort();
        return;
      }
      written =
          written
              .thenCompose(before -> socket.sendBinary(ByteBuffer.wrap(message), true))
              .whenComplete(
                  (sent, failure) -> {
                    queuedBytes.addAndGet(-message.length);
                    if (failure != null) {
                      abort();
                    }
                  });
    }

    /** Completes when the connection has closed or broken. */
    public CompletableFuture<Boolean> ended() {
      return end;
    }

    /** Drops it as a broken network would. */
    public void abort() {
      end.complete(true);
    }

    /** Closes it on purpose after what is queued, and waits a moment for that. */
    public void close() throws InterruptedException {
      synchronized (this) {
        written = written.thenCompose(before -> socket.sendClose(WebSocket.NORMAL_CLOSURE, ""));
      }
      try {
        end.get(CLOSE_MS, TimeUnit.MILLISECONDS);
      } catch (ExecutionException | TimeoutException e) {
        abort();
      }
    }
  }

  private static final class Reader implements WebSocket.Listener {
    final CompletableFuture<Boolean> end = new CompletableFuture<>();
    private final Consumer<ByteBuffer> onMessage;
    private final ByteArrayOutputStream parts = new ByteArrayOutputStream();

    Reader(Consumer<ByteBuffer> onMessage) {
      this.onMessage = onMessage;
    }

    @Override
    public @Nullable CompletionStage<?> onBinary(WebSocket socket, ByteBuffer part, boolean last) {
      byte[] bytes = new byte[part.remaining()];
      part.get(bytes);
      parts.writeBytes(bytes);
      if (parts.size() > MAX_MESSAGE_BYTES) {
        end.complete(true);
        return null;
      }
      if (last) {
        byte[] message = parts.toByteArray();
        parts.reset();
        onMessage.accept(ByteBuffer.wrap(message));
      }
      socket.request(1);
      return null;
    }

    @Override
    public @Nullable CompletionStage<?> onClose(WebSocket socket, int status, String reason) {
      end.complete(true);
      return null;
    }

    @Override
    public void onError(WebSocket socket, Throwable error) {
      end.complete(true);
    }
  }
}
