package io.gridspan.gateway.guest;

import io.gridspan.gateway.wire.Budget;
import io.gridspan.gateway.wire.Frames;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.buffer.ByteBuf;
import java.util.HashMap;
import java.util.Map;

/**
 * Checks all that can be told from one guest's frames without matching them: that they are
 * messages, in its own name and of the right shape, and grant no more than it may.
 */
final class Warden {
  private static final int ENVELOPE_COST = 64;
  private static final int MAX_INLINE_BYTES = 16 * 1024;
  private static final int LAST_ELEMENT = 6;

  /** What the guest has returned or granted to a sender, less what that has spent. */
  private static final class Balance {
    long credit;
    long window;
  }

  private final int endpoint;
  private final Map<Integer, Balance> balances = new HashMap<>();

  Warden(int endpoint) {
    this.endpoint = endpoint;
  }

  /** Notes a frame on its way to the guest. */
  void onDelivery(ByteBuf buffer, int index, int size) {
    int type = Frames.type(buffer, index);
    if (type == Frames.ENVELOPE || type == Frames.DATA) {
      Balance balance =
          balances.computeIfAbsent(Frames.source(buffer, index), unused -> new Balance());
      int payload = Frames.payloadBytes(type, size);
      if (Frames.isCredited(buffer, index)) {
        balance.credit -= payload + ENVELOPE_COST;
      } else {
        balance.window -= payload + (type == Frames.ENVELOPE ? ENVELOPE_COST : 0);
      }
    }
  }

  /** Throws if the guest may not send this frame. */
  void check(ByteBuf buffer, int index, int size) {
    int channel = Frames.channel(buffer, index);
    int type = Frames.type(buffer, index);
    int body = size - Frames.HEADER_BYTES;
    require(channel == Frames.MESSAGE_CHANNEL, "a frame on channel " + channel);
    require(Frames.source(buffer, index) == endpoint, "a frame in the name of another rank");
    require(Frames.destination(buffer, index) != endpoint, "a frame to itself");
    require(
        fits(type, body)
            && Frames.isBulk(buffer, index) == (type == Frames.DATA)
            && Frames.element(buffer, index) <= LAST_ELEMENT,
        "a malformed frame");
    if (type == Frames.CREDIT) {
      Balance balance = balances.get(Frames.destination(buffer, index));
      if (balance == null) {
        throw new ProtocolException("credit to a rank that has sent it nothing");
      }
      balance.credit += buffer.getUnsignedIntLE(index + Frames.HEADER_BYTES);
      balance.window += buffer.getIntLE(index + Frames.HEADER_BYTES + 4);
      require(
          Math.max(balance.credit, balance.window) <= Budget.GUEST_SPARE,
          "more credit than it may grant");
    }
  }

  private static boolean fits(int type, int body) {
    return switch (type) {
      case Frames.ENVELOPE ->
          body >= Frames.ENVELOPE_FIELD_BYTES
              && body <= Frames.ENVELOPE_FIELD_BYTES + MAX_INLINE_BYTES;
      case Frames.DATA -> body >= Frames.DATA_FIELD_BYTES;
      case Frames.MATCHED -> body == 16;
      case Frames.CREDIT -> body == 8;
      case Frames.CANCEL, Frames.CANCELLED -> body == 4;
      default -> false;
    };
  }

  private static void require(boolean condition, String complaint) {
    if (!condition) {
      throw new ProtocolException(complaint);
    }
  }
}
