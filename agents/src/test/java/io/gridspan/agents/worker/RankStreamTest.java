package io.gridspan.agents.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.gridspan.core.guest.GuestMessage;
import io.gridspan.core.guest.GuestMessage.Attach;
import io.gridspan.core.guest.GuestMessage.Attached;
import io.gridspan.core.guest.GuestMessage.Bytes;
import io.gridspan.core.guest.GuestMessage.Detach;
import io.gridspan.core.guest.GuestMessage.Leave;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

final class RankStreamTest {
  private static final String SECRET = "00112233445566778899aabbccddeeff";

  private final RankStream stream = new RankStream(SECRET, "laptop", 1);

  /** A host and a gateway, with messages under way between them that a cut loses. */
  private static final class Wire {
    final RankStream host = new RankStream(SECRET, "laptop", 1);
    final Queue<byte[]> up = new ArrayDeque<>();
    final Queue<GuestMessage> down = new ArrayDeque<>();
    final ByteArrayOutputStream atGateway = new ByteArrayOutputStream();
    final ByteArrayOutputStream atHost = new ByteArrayOutputStream();
    final byte[] forHost;
    int gatewaySent = -1;
    int lostMessages;
    boolean answered;
    boolean left;
    int bytesAtDetach = -1;

    Wire(byte[] forHost) {
      this.forHost = forHost;
      cut();
    }

    void cut() {
      lostMessages += up.size() + down.size();
      up.clear();
      down.clear();
      gatewaySent = -1;
      up.add(host.hello());
    }

    void gatewayReads() {
      for (byte[] message; (message = host.next(0)) != null; ) {
        up.add(message);
      }
      GuestMessage message = up.isEmpty() ? null : decode(up.remove());
      if (message instanceof Attach attach) {
        assertThat(attach).isEqualTo(new Attach(1, SECRET, answered, atHost.size(), "laptop"));
        gatewaySent = (int) attach.received();
        down.add(new Attached(7, 8000, atGateway.size()));
      } else if (message instanceof Bytes bytes) {
        assertThat(bytes.received()).isBetween(0L, (long) gatewaySent);
        atGateway.writeBytes(remaining(bytes.piece()));
      } else if (message instanceof Detach) {
        bytesAtDetach = atGateway.size();
      }
      left |= message instanceof Leave;
    }

    void gatewaySends(int most) {
      if (gatewaySent >= 0) {
        int count = Math.min(most, forHost.length - gatewaySent);
        down.add(new Bytes(atGateway.size(), ByteBuffer.wrap(forHost, gatewaySent, count)));
        gatewaySent += count;
      }
    }

    void hostReads() {
      GuestMessage message = down.poll();
      if (message != null) {
        host.onMessage(message);
        answered = true;
      }
      if (message instanceof Bytes bytes) {
        atHost.writeBytes(remaining(bytes.piece()));
      }
    }
  }

  @Property(seed = "4", tries = 60)
  void cutsLoseAndRepeatNothing(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] forGateway = new byte[600_000];
    byte[] forHost = new byte[600_000];
    random.nextBytes(forGateway);
    random.nextBytes(forHost);
    Wire wire = new Wire(forHost);
    wire.host.leave();
    int written = 0;
    for (int step = 0; wire.bytesAtDetach < 0 || wire.atHost.size() < forHost.length; step++) {
      assertThat(step).isLessThan(100_000);
      int dice = random.nextInt(40);
      if (dice == 0) {
        wire.cut();
      } else if (dice < 6) {
        int end = Math.min(forGateway.length, written + random.nextInt(1 << random.nextInt(19)));
        wire.host.write(Arrays.copyOfRange(forGateway, written, end));
        written = end;
        if (written == forGateway.length) {
          wire.host.finish("");
        }
      } else if (dice < 14) {
        wire.gatewaySends(random.nextInt(1 + (1 << random.nextInt(17))));
      } else if (dice < 28) {
        wire.gatewayReads();
      } else {
        wire.hostReads();
      }
    }

    assertThat(wire.lostMessages).isPositive();
    assertThat(wire.left).isTrue();
    assertThat(wire.bytesAtDetach).isEqualTo(forGateway.length);
    assertThat(Arrays.mismatch(wire.atGateway.toByteArray(), forGateway)).isEqualTo(-1);
    assertThat(Arrays.mismatch(wire.atHost.toByteArray(), forHost)).isEqualTo(-1);
  }

  @Test
  void answersEmptyMessagesEach32KibAndATrickleOnceASecond() {
    stream.onMessage(new Attached(7, 8000, 0));
    assertThat(answerTo(0, 0)).isEqualTo(0);
    assertThat(answerTo(32_767, 0)).isEqualTo(-1);
    assertThat(answerTo(1, 0)).isEqualTo(32_768);
    assertThat(answerTo(1, 999)).isEqualTo(-1);
    assertThat(answerTo(1, 1000)).isEqualTo(32_770);
    assertThat(stream.next(9000)).isNull();
  }

  @Test
  void keepsOnlyWhatIsUnacknowledgedAndRefusesImpossibleCounts() {
    stream.onMessage(new Attached(7, 8000, 0));
    stream.write(new byte[10]);
    stream.next(0);
    stream.onMessage(new Bytes(4, ByteBuffer.allocate(0)));
    assertThat(stream.unacknowledgedBytes()).isEqualTo(6);
    for (long count : new long[] {-1, 3, 11}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> stream.onMessage(new Attached(7, 8000, count)))
          .withMessage(count + " bytes received, not 4 to 10");
    }
    assertThatIllegalArgumentException().isThrownBy(() -> stream.onMessage(new Leave()));
  }

  /** The count in the host's answer to so many bytes, or -1 if it is silent. */
  private long answerTo(int bytes, long nowMs) {
    stream.onMessage(new Bytes(0, ByteBuffer.allocate(bytes)));
    byte[] answer = stream.next(nowMs);
    return answer == null ? -1 : ((Bytes) decode(answer)).received();
  }

  private static GuestMessage decode(byte[] message) {
    return GuestMessage.decode(ByteBuffer.wrap(message));
  }

  private static byte[] remaining(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(bytes);
    return bytes;
  }
}
