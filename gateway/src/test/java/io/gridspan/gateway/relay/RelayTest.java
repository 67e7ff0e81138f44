package io.gridspan.gateway.relay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.job.JobKey;
import io.gridspan.core.job.RelayKey;
import io.gridspan.core.job.RelayTicket;
import io.gridspan.gateway.net.Network;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A relay on real sockets, called by plain ones. */
@Timeout(60)
class RelayTest {
  private static final Duration LONG = Duration.ofHours(1);
  private static final RelayMessage WAITING = new RelayMessage.Waiting();
  private static final RelayMessage PAIRED = new RelayMessage.Paired();

  private final RelayKey key = JobKey.generate().relayKey();
  private final BlockingQueue<String> log = new LinkedBlockingQueue<>();
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private int port;

  private final class Caller {
    final Socket socket = new Socket("127.0.0.1", port);
    final RelayMessage.Challenge challenge;

    Caller() throws IOException {
      opened.push(socket);
      socket.setSoTimeout(30_000);
      challenge = (RelayMessage.Challenge) read();
    }

    RelayMessage read() throws IOException {
      ByteBuf bytes = Unpooled.buffer();
      RelayMessage message;
      while ((message = RelayFrames.decode(bytes)) == null) {
        int next = socket.getInputStream().read();
        assertThat(next).as("the relay has not hung up").isNotNegative();
        bytes.writeByte(next);
      }
      return message;
    }

    RelayMessage readPastHeartbeats() throws IOException {
      RelayMessage message = read();
      return message.equals(WAITING) ? readPastHeartbeats() : message;
    }

    RelayMessage ask(Seat seat, RelayMessage.Proof proof) throws IOException {
      write(ByteBufUtil.getBytes(RelayFrames.encode(new RelayMessage.Knock(seat))));
      write(ByteBufUtil.getBytes(RelayFrames.encode(proof)));
      return read();
    }

    RelayMessage ask(String room, String from, String to) throws IOException {
      Seat seat = new Seat(room, from, to, 0);
      return ask(seat, RelayFrames.prove(key.ticket(room), challenge, seat));
    }

    void write(byte[] bytes) throws IOException {
      socket.getOutputStream().write(bytes);
    }

    String rest() throws IOException {
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private void start(RelayLimits limits, boolean epoll) throws IOException {
    Relay relay = new Relay(key, limits, new Network("relay", epoll), log::add);
    opened.push(relay);
    port = relay.listen(new InetSocketAddress("127.0.0.1", 0));
  }

  private Caller waiting(String room, String from, String to) throws IOException {
    Caller caller = new Caller();
    assertThat(caller.ask(room, from, to)).isEqualTo(WAITING);
    return caller;
  }

  /** Comes as site b to a site a that waits. */
  private Caller join(String room, Caller waiting) throws IOException {
    Caller caller = new Caller();
    assertThat(caller.ask(room, "b", "a")).isEqualTo(PAIRED);
    assertThat(waiting.readPastHeartbeats()).isEqualTo(PAIRED);
    return caller;
  }

  private void assertCarries(Caller from, Caller to, String words) throws IOException {
    from.write(words.getBytes(UTF_8));
    from.socket.close();
    assertThat(to.rest()).isEqualTo(words);
  }

  @AfterEach
  void closeAll() throws Exception {
    for (AutoCloseable each : opened) {
      each.close();
    }
  }

  @Test
  void keepsRoomsAndLinksApart() throws IOException {
    start(RelayLimits.STANDARD, true);
    Caller forAnotherSite = waiting("room 0", "a", "c");
    Caller[] first = new Caller[50];
    for (int room = 0; room < first.length; room++) {
      first[room] = waiting("room " + room, "a", "b");
    }
    for (int room = first.length - 1; room >= 0; room--) {
      assertCarries(join("room " + room, first[room]), first[room], "for room " + room);
    }
    assertThat(new Caller().ask("room 0", "c", "a")).isEqualTo(PAIRED);
    assertThat(forAnotherSite.readPastHeartbeats()).isEqualTo(PAIRED);
    assertThat(log).isEmpty();
  }

  @Test
  void admitsNoOtherKeyNoOtherRoomsTicketAndNoOldProof() throws Exception {
    start(RelayLimits.STANDARD, true);
    Caller a = waiting("room", "a", "b");
    Seat seat = new Seat("room", "b", "a", 0);
    RelayTicket[] tickets = {
      JobKey.generate().relayKey().ticket("room"), key.ticket("other"), key.ticket("room")
    };
    for (int i = 0; i < tickets.length; i++) {
      Caller caller = new Caller();
      var proof = RelayFrames.prove(tickets[i], i == 2 ? a.challenge : caller.challenge, seat);
      var refused = (RelayMessage.Refused) caller.ask(seat, proof);
      assertThat(refused.mayRetry()).isFalse();
      assertThat(refused.reason()).contains("different key");
      assertThat(caller.rest()).isEmpty();
    }
    assertThat(log.take()).contains("dropped a connection", "different key");
    assertCarries(join("room", a), a, "still here");
  }

  @Test
  void aSiteThatCallsAgainTakesItsOwnPlace() throws IOException {
    start(RelayLimits.STANDARD, true);
    Caller earlier = waiting("room", "a", "b");
    Caller later = waiting("room", "a", "b");
    assertThat(earlier.readPastHeartbeats().toString()).contains("has taken its place");
    assertCarries(join("room", later), later, "to the later");
  }

  @Test
  void dropsJunkAndMakesSilentCallersGiveWay() throws Exception {
    start(new RelayLimits(2, LONG, 10, 10, LONG), true);
    Caller junk = new Caller();
    junk.write("GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8));
    assertThat(junk.rest()).isEmpty();
    assertThat(log.take()).contains("bytes of another protocol");
    Caller oldest = new Caller();
    assertThat(new Caller().challenge).isNotEqualTo(oldest.challenge);
    Caller a = waiting("room", "a", "b");
    assertThat(oldest.rest()).isEmpty();
    assertCarries(join("room", a), a, "unharmed");
  }

  @Test
  void dropsASilentCallerAndAnIdleLinkInTime() throws Exception {
    start(new RelayLimits(9, Duration.ofSeconds(2), 9, 9, Duration.ofSeconds(1)), true);
    Caller silent = new Caller();
    Caller a = waiting("room", "a", "b");
    assertThat(join("room", a).rest() + a.rest() + silent.rest()).isEmpty();
    assertThat(log.take()).contains("did not prove itself within 2 s");
  }

  @Test
  void aFullRelayCompletesItsPairsAndHasRoomAgainAfterThem() throws IOException {
    start(new RelayLimits(9, LONG, 2, 1, LONG), true);
    Caller a = waiting("one", "a", "b");
    assertThat(((RelayMessage.Refused) new Caller().ask("one", "a", "c")).mayRetry()).isTrue();
    waiting("two", "a", "b");
    assertThat(new Caller().ask("three", "a", "b").toString()).contains("the relay is full");
    assertCarries(join("one", a), a, "over the limit");
    a.socket.close();
    RelayMessage answer;
    do {
      answer = new Caller().ask("one", "a", "c");
    } while (answer instanceof RelayMessage.Refused);
    assertThat(answer).isEqualTo(WAITING);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aSiteThatDoesNotReadStallsOnlyItsSenderAndLosesNothing(boolean epoll) throws Exception {
    start(RelayLimits.STANDARD, epoll);
    Caller reader = waiting("room", "a", "b");
    Caller writer = join("room", reader);
    int mebibytes = 128;
    byte[] block = new byte[1 << 20];
    new Random(5).nextBytes(block);
    AtomicInteger written = new AtomicInteger();
    CompletableFuture<Void> writing =
        CompletableFuture.runAsync(
            () -> {
              try (Socket socket = writer.socket) {
                for (; written.get() < mebibytes; written.incrementAndGet()) {
                  socket.getOutputStream().write(block);
                }
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
    for (int before = -1; before != written.get(); Thread.sleep(300)) {
      before = written.get();
    }
    assertThat(written.get()).as("what the kernel's buffers hold").isLessThan(mebibytes / 2);
    Caller other = waiting("other", "a", "b");
    assertCarries(join("other", other), other, "passes");
    for (int i = 0; i < mebibytes; i++) {
      assertThat(Arrays.equals(reader.socket.getInputStream().readNBytes(block.length), block))
          .isTrue();
    }
    assertThat(reader.rest()).isEmpty();
    writing.join();
  }
}
