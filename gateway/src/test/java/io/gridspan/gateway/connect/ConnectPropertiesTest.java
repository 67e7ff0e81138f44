package io.gridspan.gateway.connect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gridspan.gateway.connect.ConnectMessage.Answer;
import io.gridspan.gateway.connect.ConnectMessage.Op;
import io.gridspan.gateway.connect.ConnectMessage.Request;
import io.gridspan.gateway.connect.ConnectMessage.Verdict;
import io.gridspan.gateway.wire.Frames;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectPropertiesTest {
  private static final int ENDPOINTS = Grid.SITES * Grid.RANKS;

  private record Asked(int endpoint, Request request) {}

  private static ConnectMessage decode(ByteBuf frame, int size) {
    return ConnectFrames.decode(frame, 0, size, Grid.ENDPOINTS);
  }

  private static <T> T oneOf(Random random, T[] values) {
    return values[random.nextInt(values.length)];
  }

  private static String text(Random random, int most) {
    byte[] bytes = new byte[random.nextBoolean() ? most : random.nextInt(most)];
    random.nextBytes(bytes);
    return new String(bytes, ISO_8859_1);
  }

  private static ConnectMessage message(Random random) {
    Members members =
        new Members(
            List.of(new Members.Run(3 + random.nextInt(3), 1), new Members.Run(0, 3))
                .subList(0, random.nextInt(3)));
    String port = text(random, ConnectFrames.MAX_PORT_BYTES);
    return switch (random.nextInt(10)) {
      case 0 -> new ConnectMessage.Gone(random.nextInt(Grid.SITES), random.nextLong());
      case 1 -> new ConnectMessage.Heard(random.nextInt(Grid.SITES));
      case 2 -> new ConnectMessage.Withdraw(random.nextInt());
      case 3 -> new ConnectMessage.Closed("größe " + random.nextInt());
      case 4 -> new ConnectMessage.Leaving();
      case 5, 6 ->
          new Answer(
              random.nextInt(),
              oneOf(random, Verdict.values()),
              random.nextLong(),
              random.nextLong(),
              port,
              members);
      default ->
          new Request(
              oneOf(random, Op.values()),
              random.nextInt(),
              random.nextInt(3) - 1,
              random.nextLong(),
              text(random, ConnectFrames.MAX_NAME_BYTES),
              port,
              members);
    };
  }

  @Test
  void aMessageComesBackAsItWasAndNeverFromPartOfItsFrame() {
    Random random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      ConnectMessage message = message(random);
      ByteBuf frame = ConnectFrames.encode(message, 0, 2);
      int body = frame.readableBytes() - Frames.HEADER_BYTES;
      assertThat(Frames.checkedSize(frame, 0, body)).isEqualTo(frame.readableBytes());
      assertThat(decode(frame, frame.readableBytes())).isEqualTo(message);
      if (body > 0) {
        int size = Frames.HEADER_BYTES + random.nextInt(body);
        assertThatThrownBy(() -> decode(frame, size)).isInstanceOf(ProtocolException.class);
      }
    }
  }

  @Test
  void aDamagedFrameIsRefusedOrNamesOnlyEndpointsOfTheRun() {
    Random random = new Random(2);
    int refused = 0;
    for (int round = 0; round < 5000; round++) {
      ByteBuf frame = ConnectFrames.encode(message(random), 0, 2);
      int size = frame.readableBytes();
      int near = random.nextInt(Math.min(size - 5, 40));
      frame.setByte(random.nextBoolean() ? 5 + near : size - 1 - near, random.nextInt());
      try {
        if (decode(frame, size) instanceof Request request) {
          assertThat(request.members().runs())
              .allMatch(run -> run.first() >= 0 && (long) run.first() + run.count() <= ENDPOINTS);
        }
      } catch (ProtocolException expected) {
        refused++;
      }
    }
    assertThat(refused).isBetween(500, 4500);
  }

  /** Without faults every pair has two halves. With them, no side is ever in two pairs. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyRequestIsAnsweredOnceAndPairsAgree(boolean faults) {
    int pairs = 0;
    for (int seed = 0; seed < 60; seed++) {
      Grid grid = new Grid();
      Map<Integer, Asked> asked = play(grid, new Random(seed), faults);
      grid.pass(Duration.ofSeconds(6));
      assertThat(grid.answers.keySet()).as("seed %d", seed).containsAll(asked.keySet());
      Map<Long, List<Op>> halves = new HashMap<>();
      asked.forEach((id, one) -> check(one, grid.answer(id), halves));
      for (List<Op> pair : halves.values()) {
        assertThat(pair).as("seed %d", seed).doesNotHaveDuplicates();
        assertThat(pair).as("seed %d", seed).hasSizeGreaterThan(faults ? 0 : 1);
      }
      pairs += halves.size();
    }
    assertThat(pairs).isGreaterThan(200);
  }

  private static void check(Asked asked, Answer answer, Map<Long, List<Op>> halves) {
    Request request = asked.request;
    assertThat(answer.verdict()).isNotEqualTo(Verdict.WITHDRAWN);
    if (answer.verdict() != Verdict.DONE) {
      assertThat(answer.text()).isNotEmpty();
    } else if (request.op() == Op.LOOKUP) {
      assertThat(answer.text()).isEqualTo("port of " + request.name());
    } else if (request.op() == Op.ACCEPT || request.op() == Op.CONNECT) {
      halves.computeIfAbsent(answer.number(), unused -> new ArrayList<>()).add(request.op());
      if (request.op() == Op.ACCEPT) {
        assertThat(answer.number()).isEqualTo(request.number());
      } else {
        assertThat(answer.members()).isEqualTo(Grid.ranks((int) (answer.number() % ENDPOINTS), 1));
      }
    }
  }

  /** Returns the requests by id, but for those that died with their site. */
  private static Map<Integer, Asked> play(Grid grid, Random random, boolean faults) {
    Map<Integer, Asked> asked = new HashMap<>();
    List<String> ports = new ArrayList<>(List.of(grid.open(0), grid.open(2), grid.open(4)));
    for (int step = 0; step < 400; step++) {
      int site = random.nextInt(Grid.SITES);
      int other = random.nextInt(Grid.SITES);
      int endpoint = site * Grid.RANKS + random.nextInt(Grid.RANKS);
      int choice = random.nextInt(100);
      if (choice < 25) {
        Request request = request(random, endpoint, step, ports.get(other));
        asked.put(grid.ask(endpoint, request), new Asked(endpoint, request));
      } else if (choice < 80) {
        grid.deliverOne(site, other);
      } else if (choice < 88) {
        grid.passWithoutDelivery(Duration.ofMillis(random.nextInt(300)));
      } else if (choice < 97 || !faults) {
        grid.link(site, other);
      } else if (choice < 99) {
        grid.cut(site, other);
      } else {
        asked.values().removeIf(one -> one.endpoint / Grid.RANKS == site);
        grid.restart(site);
        ports.set(site, grid.open(endpoint));
      }
    }
    return asked;
  }

  /** An acceptor's context tells its endpoint. */
  private static Request request(Random random, int endpoint, int step, String port) {
    String name = "name " + random.nextInt(3);
    Op op =
        List.of(Op.ACCEPT, Op.CONNECT, Op.ACCEPT, Op.CONNECT, Op.PUBLISH, Op.UNPUBLISH, Op.LOOKUP)
            .get(random.nextInt(7));
    boolean atPort = op == Op.ACCEPT || op == Op.CONNECT;
    return new Request(
        op,
        0,
        atPort || op == Op.LOOKUP ? random.nextInt(3000) : Request.NO_TIMEOUT,
        (long) step * ENDPOINTS + endpoint,
        name,
        atPort ? port : "port of " + name,
        Grid.ranks(endpoint, 1));
  }
}
