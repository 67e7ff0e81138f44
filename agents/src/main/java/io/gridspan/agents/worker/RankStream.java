package io.gridspan.agents.worker;

import io.gridspan.core.Texts;
import io.gridspan.core.guest.GuestMessage;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One rank's stream across all its connections: offsets, replay and acknowledgements. It has no
 * socket and no thread.
 */
final class RankStream {
  private static final int ANSWER_BYTES = 32 << 10;
  private static final long ANSWER_MS = 1000;

  private final String secret;
  private final String name;
  private final int ranks;
  private final ByteQueue unacknowledged = new ByteQueue();
  private long acknowledged;
  private long sent;
  private long received;
  private long told;
  private long spokeMs;
  private boolean owesAnswer;
  private boolean resumes;
  private boolean open;
  private boolean leaves;
  private boolean owesLeave;
  private @Nullable String cause;

  RankStream(String secret, String name, int ranks) {
    this.ranks = ranks;
    this.secret = secret;
    this.name = name;
  }

  /** The first message of a connection. Nothing follows until the gateway has answered it. */
  byte[] hello() {
    open = false;
    told = received;
    owesLeave = leaves;
    return new GuestMessage.Attach(GuestMessage.VERSION, secret, resumes, received, name, ranks)
        .encode();
  }

  void write(byte[] bytes) {
    unacknowledged.add(ByteBuffer.wrap(bytes));
  }

  int unacknowledgedBytes() {
    return unacknowledged.length();
  }

  /** Has LEAVE sent, on this connection and any later one. */
  void leave() {
    leaves = true;
    owesLeave = true;
  }

  /** Has DETACH follow the last byte, on this connection and any later one. */
  void finish(String why) {
    cause = why;
  }

  /** Throws an IllegalArgumentException for what breaks the protocol. */
  void onMessage(GuestMessage message) {
    if (message instanceof GuestMessage.Attached attached) {
      onAcknowledged(attached.received());
      sent = acknowledged;
      open = true;
      resumes = true;
    } else if (message instanceof GuestMessage.Bytes bytes) {
      onAcknowledged(bytes.received());
      received += bytes.piece().remaining();
      owesAnswer |= !bytes.piece().hasRemaining();
    } else {
      Texts.require(message instanceof GuestMessage.Ended, "a message that only hosts send");
    }
  }

  private void onAcknowledged(long count) {
    if (count < acknowledged || count > sent) {
      throw new IllegalArgumentException(
          count + " bytes received, not " + acknowledged + " to " + sent);
    }
    unacknowledged.drop((int) (count - acknowledged));
    acknowledged = count;
  }

  /** What to send now, if anything. */
  byte @Nullable [] next(long nowMs) {
    if (!open) {
      return null;
    }
    if (owesLeave) {
      owesLeave = false;
      return new GuestMessage.Leave().encode();
    }
    ByteBuffer piece =
        unacknowledged.view((int) (sent - acknowledged), GuestMessage.MAX_PIECE_BYTES);
    if (!piece.hasRemaining() && cause != null) {
      open = false;
      return new GuestMessage.Detach(cause).encode();
    }
    long untold = received - told;
    // A trickle of small messages may leave the gateway no need to send an empty one.
    boolean due = untold >= ANSWER_BYTES || (untold > 0 && nowMs - spokeMs >= ANSWER_MS);
    if (!piece.hasRemaining() && !owesAnswer && !due) {
      return null;
    }
    sent += piece.remaining();
    told = received;
    spokeMs = nowMs;
    owesAnswer = false;
    return new GuestMessage.Bytes(received, piece).encode();
  }
}
