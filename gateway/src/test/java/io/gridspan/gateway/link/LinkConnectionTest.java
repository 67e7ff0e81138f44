package io.gridspan.gateway.link;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.job.Address;
import io.gridspan.core.job.JobKey;
import io.gridspan.gateway.net.Caller;
import io.gridspan.gateway.net.Network;
import io.gridspan.gateway.tls.JobTls;
import io.netty.channel.Channel;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How the two ends of a real TLS connection part. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LinkConnectionTest {
  private End listener;
  private End caller;

  private static final class End implements LinkConnection.Stage, Caller.Events {
    final Network network;
    final JobTls tls;
    final CompletableFuture<Void> secured = new CompletableFuture<>();
    final CompletableFuture<String> lastWords = new CompletableFuture<>();
    LinkConnection connection;

    End(JobKey key, boolean nativeCode) {
      network = new Network("end", nativeCode);
      tls = new JobTls(key, nativeCode);
    }

    void open(Channel channel, SslHandler handler) {
      connection = new LinkConnection(channel, () -> {});
      connection.open(handler, this);
    }

    /** Returns when it has spoken, and gives the connection's close. */
    CompletableFuture<Void> part() {
      return CompletableFuture.supplyAsync(() -> connection.part("farewell"), network::execute)
          .join();
    }

    @Override
    public void onConnected(Channel channel) {
      open(channel, tls.newDiallingHandler(channel.alloc()));
    }

    @Override
    public void onFailed(String error) {
      secured.completeExceptionally(new IOException(error));
    }

    @Override
    public void onSecured() {
      secured.complete(null);
    }

    @Override
    public void onMessage(LinkMessage message) {
      if (message instanceof LinkMessage.Refused last) {
        lastWords.complete(last.reason());
        connection.part("likewise");
      }
    }

    @Override
    public void onEnd(Throwable cause) {
      lastWords.complete("none");
    }
  }

  private void connect(boolean nativeCode) throws IOException {
    JobKey key = JobKey.generate();
    listener = new End(key, nativeCode);
    caller = new End(key, nativeCode);
    int port =
        listener.network.listen(
            new InetSocketAddress("127.0.0.1", 0),
            channel -> listener.open(channel, listener.tls.newListeningHandler(channel.alloc())));
    Address address = new Address("127.0.0.1", port);
    caller.network.execute(
        () -> caller.network.caller().call(address, Duration.ofSeconds(10), caller));
    CompletableFuture.allOf(listener.secured, caller.secured).join();
  }

  @AfterEach
  void closeAll() {
    listener.network.close();
    caller.network.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void lastWordsReachAnEndThatGoesOnWritingBeforeItReads(boolean nativeCode) throws IOException {
    connect(nativeCode);
    CompletableFuture<CompletableFuture<Void>> closing = new CompletableFuture<>();
    CompletableFuture<Void> busy = new CompletableFuture<>();
    caller.network.execute(
        () -> {
          busy.complete(null);
          for (int i = 0; i < 3; i++) {
            closing.join().copy().completeOnTimeout(null, 100, MILLISECONDS).join();
            caller.connection.send(new LinkMessage.Heartbeat());
            caller.connection.send(new LinkMessage.Heartbeat());
          }
        });
    busy.join();
    closing.complete(listener.part());
    assertThat(caller.lastWords.join()).isEqualTo("farewell");
    closing.join().join();
    assertThat(listener.connection.channel().isOpen()).isFalse();
  }

  @Test
  void anEndThatNeverAnswersIsLeftInTime() throws IOException {
    connect(true);
    CompletableFuture<Void> thaw = new CompletableFuture<>();
    caller.network.execute(thaw::join);
    listener.part().join();
    assertThat(listener.connection.channel().isOpen()).isFalse();
    thaw.complete(null);
    assertThat(caller.lastWords.join()).isEqualTo("farewell");
  }
}
