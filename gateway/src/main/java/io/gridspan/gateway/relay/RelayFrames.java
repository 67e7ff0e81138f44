package io.gridspan.gateway.relay;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.gridspan.core.job.RelayTicket;
import io.gridspan.gateway.wire.Fields;
import io.gridspan.gateway.wire.Frames;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * The relay's messages as bytes. The magic comes first, so that any other protocol is known by its
 * first byte or two.
 *
 * <pre>
 * 0          8         9      10     12          16
 * | gridspan | version | kind | zero | u32 length | body
 * </pre>
 */
final class RelayFrames {
  static final int MAX_BODY_BYTES = 2048;
  private static final byte[] MAGIC = "gridspan".getBytes(US_ASCII);
  private static final int VERSION = 1;
  private static final int VERSION_AT = 8;
  private static final int KIND_AT = 9;
  private static final int LENGTH_AT = 12;

  private static final int KNOCK = 1;
  private static final int CHALLENGE = 2;
  private static final int PROOF = 3;
  private static final int WAITING = 4;
  private static final int PAIRED = 5;
  private static final int REFUSED = 6;

  private RelayFrames() {}

  static ByteBuf encode(RelayMessage message) {
    ByteBuf out = Unpooled.buffer().writeBytes(MAGIC).writeByte(VERSION).writeZero(7);
    int kind = writeBody(out, message);
    return out.setByte(KIND_AT, kind).setIntLE(LENGTH_AT, out.writerIndex() - Frames.HEADER_BYTES);
  }

  /** Takes one message from the buffer, or nothing if the message is not complete. */
  static @Nullable RelayMessage decode(ByteBuf in) {
    int start = in.readerIndex();
    for (int i = 0; i < Math.min(MAGIC.length, in.readableBytes()); i++) {
      if (in.getByte(start + i) != MAGIC[i]) {
        throw new ProtocolException("bytes of another protocol");
      }
    }
    if (in.readableBytes() < Frames.HEADER_BYTES) {
      return null;
    }
    int version = in.getUnsignedByte(start + VERSION_AT);
    if (version != VERSION) {
      throw new ProtocolException(
          "version " + version + " of the relay's protocol, and not " + VERSION);
    }
    long length = in.getUnsignedIntLE(start + LENGTH_AT);
    if (length > MAX_BODY_BYTES) {
      throw new ProtocolException(
          "a message of " + length + " bytes, where the limit is " + MAX_BODY_BYTES);
    }
    int size = Frames.HEADER_BYTES + (int) length;
    if (in.readableBytes() < size) {
      return null;
    }
    Fields body = new Fields(in, start, size);
    in.skipBytes(size);
    return readBody(in.getUnsignedByte(start + KIND_AT), body);
  }

  /** The signature covers the seat too, so that nobody on the way can move a site to another. */
  static RelayMessage.Proof prove(RelayTicket ticket, RelayMessage.Challenge challenge, Seat seat) {
    ByteBuf signed = Unpooled.buffer();
    writeBody(signed, challenge);
    writeBody(signed, new RelayMessage.Knock(seat));
    byte[] signature = ticket.prove("relay seat", ByteBufUtil.getBytes(signed));
    signed.release();
    return new RelayMessage.Proof(HexFormat.of().formatHex(signature));
  }

  private static int writeBody(ByteBuf out, RelayMessage message) {
    if (message instanceof RelayMessage.Knock knock) {
      Fields.writeText(out, knock.seat().room());
      Fields.writeText(out, knock.seat().from());
      Fields.writeText(out, knock.seat().to());
      out.writeByte(knock.seat().stream());
      return KNOCK;
    }
    if (message instanceof RelayMessage.Challenge challenge) {
      Fields.writeText(out, challenge.nonce());
      return CHALLENGE;
    }
    if (message instanceof RelayMessage.Proof proof) {
      Fields.writeText(out, proof.signature());
      return PROOF;
    }
    if (message instanceof RelayMessage.Refused refused) {
      Fields.writeText(out.writeBoolean(refused.mayRetry()), refused.reason());
      return REFUSED;
    }
    return message instanceof RelayMessage.Waiting ? WAITING : PAIRED;
  }

  private static RelayMessage readBody(int kind, Fields body) {
    return switch (kind) {
      case KNOCK ->
          new RelayMessage.Knock(new Seat(body.text(), body.text(), body.text(), body.u8()));
      case CHALLENGE -> new RelayMessage.Challenge(body.text());
      case PROOF -> new RelayMessage.Proof(body.text());
      case WAITING -> new RelayMessage.Waiting();
      case PAIRED -> new RelayMessage.Paired();
      case REFUSED -> new RelayMessage.Refused(body.u8() != 0, body.text());
      default -> throw new ProtocolException("a message of the unknown kind " + kind);
    };
  }
}
