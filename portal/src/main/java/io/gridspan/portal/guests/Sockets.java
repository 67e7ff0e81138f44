package io.gridspan.portal.guests;

import io.gridspan.portal.common.Refusal;
import jakarta.annotation.PreDestroy;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.websocket.CloseReason;
import jakarta.websocket.CloseReason.CloseCodes;
import jakarta.websocket.DeploymentException;
import jakarta.websocket.Endpoint;
import jakarta.websocket.EndpointConfig;
import jakarta.websocket.Extension;
import jakarta.websocket.MessageHandler;
import jakarta.websocket.Session;
import jakarta.websocket.server.ServerContainer;
import jakarta.websocket.server.ServerEndpointConfig;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.tomcat.websocket.Constants;
import org.apache.tomcat.websocket.WsSession;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Component;

/**
 * Turns requests into WebSockets. It uses Tomcat's own interface, since Spring's can neither send
 * without blocking nor stop reading.
 */
@Component
class Sockets {
  private static final int CLOSERS = 4;

  /** For one message, after which the other end counts as stuck. */
  private static final long SEND_MILLIS = 30_000;

  /** Tomcat blocks a thread for up to this long to answer a ping or a close. */
  private static final long CONTROL_MILLIS = 200;

  private static final long CLOSE_MILLIS = 2000;

  private final ExecutorService closers =
      new ThreadPoolExecutor(
          CLOSERS,
          CLOSERS,
          0,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          new ThreadPoolExecutor.DiscardPolicy());

  /** A message over the limit, or one of text, closes the socket. */
  void accept(
      HttpServletRequest request,
      HttpServletResponse response,
      int maxMessageBytes,
      Function<Wire, Wire.Listener> onOpen)
      throws IOException {
    if (!"websocket".equalsIgnoreCase(request.getHeader(HttpHeaders.UPGRADE))) {
      throw Refusal.invalid(
          "this route takes a WebSocket; a proxy before the portal must pass the header Upgrade on");
    }
    ServerEndpointConfig config =
        ServerEndpointConfig.Builder.create(Connection.class, "/")
            .configurator(new Setup(new Connection(closers, maxMessageBytes, onOpen)))
            .build();
    var container =
        (ServerContainer) request.getServletContext().getAttribute(ServerContainer.class.getName());
    try {
      container.upgradeHttpToWebSocket(request, response, config, Map.of());
    } catch (DeploymentException e) {
      throw new IllegalStateException("Tomcat refuses a WebSocket", e);
    }
  }

  @PreDestroy
  void stop() {
    closers.shutdown();
  }

  private static final class Setup extends ServerEndpointConfig.Configurator {
    private final Connection connection;

    Setup(Connection connection) {
      this.connection = connection;
    }

    @Override
    public <T> T getEndpointInstance(Class<T> type) {
      return type.cast(connection);
    }

    /** Compression would cost every message time, and every socket 300 KiB. */
    @Override
    public List<Extension> getNegotiatedExtensions(
        List<Extension> installed, List<Extension> asked) {
      return List.of();
    }
  }

  private static final class Connection extends Endpoint {
    private final Executor closers;
    private final int maxMessageBytes;
    private final Function<Wire, Wire.Listener> onOpen;
    private final CompletableFuture<CloseReason> closed = new CompletableFuture<>();

    Connection(Executor closers, int maxMessageBytes, Function<Wire, Wire.Listener> onOpen) {
      this.closers = closers;
      this.maxMessageBytes = maxMessageBytes;
      this.onOpen = onOpen;
    }

    @Override
    public void onOpen(Session session, EndpointConfig config) {
      session.setMaxBinaryMessageBufferSize(maxMessageBytes);
      session.getAsyncRemote().setSendTimeout(SEND_MILLIS);
      session.getUserProperties().put(Constants.BLOCKING_SEND_TIMEOUT_PROPERTY, CONTROL_MILLIS);
      session.getUserProperties().put(Constants.SESSION_CLOSE_TIMEOUT_PROPERTY, CLOSE_MILLIS);
      Wire wire = new Wire((WsSession) session, closers);
      Wire.Listener listener = onOpen.apply(wire);
      // Without a handler, Tomcat would swallow any amount of text.
      session.addMessageHandler(
          String.class,
          (MessageHandler.Partial<String>)
              (text, last) -> wire.abort(CloseCodes.CANNOT_ACCEPT, "messages must be binary"));
      session.addMessageHandler(
          ByteBuffer.class, (MessageHandler.Whole<ByteBuffer>) listener::onMessage);
      closed.thenAccept(
          reason -> {
            boolean byOtherEnd = wire.discard();
            CloseReason.CloseCode code = reason.getCloseCode();
            listener.onClose(
                byOtherEnd && (code == CloseCodes.NORMAL_CLOSURE || code == CloseCodes.GOING_AWAY));
          });
    }

    @Override
    public void onClose(Session session, CloseReason reason) {
      closed.complete(reason);
    }
  }
}
