package io.gridspan.gateway.link;

import io.gridspan.core.job.Outcome;
import io.gridspan.gateway.compress.Method;
import io.gridspan.gateway.path.StreamCount;
import io.gridspan.gateway.wire.Endpoints;
import io.gridspan.gateway.wire.Fields;
import io.gridspan.gateway.wire.Frames;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.util.ArrayList;
import java.util.List;

/**
 * The encoding of everything on a link but the headers of packets.
 *
 * <pre>
 * u32 body length | u8 kind | u8 method | u8 element | 5 zeros | u32 expanded length
 * </pre>
 *
 * Only a chunk uses the fields after the kind.
 */
final class LinkFrames {
  static final int PROTOCOL = 1;
  static final int MAX_CONTROL_BYTES = 16 * 1024;
  static final int MAX_CHUNK_BYTES = Frames.MAX_FRAME_BYTES;

  static final int CHUNK = 0;
  private static final int HELLO = 1;
  private static final int REFUSED = 2;
  private static final int HEARTBEAT = 3;
  private static final int ARRIVAL = 4;
  private static final int READY = 5;
  private static final int SKIPPED = 6;
  private static final int FINISHED = 7;
  private static final int FAILED = 8;
  private static final int RECORDS = 9;
  private static final int STORED = 10;
  private static final int ASK_TIME = 11;
  private static final int TIME = 12;
  private static final int RECORDED = 13;
  private static final int PING = 15;
  private static final int RECEIPT = 16;
  private static final int NEEDS = 17;

  /** "GSPL". */
  private static final int MAGIC = 0x4C505347;

  private LinkFrames() {}

  static int kind(ByteBuf buffer, int index) {
    return buffer.getUnsignedByte(index + 4);
  }

  static Method method(ByteBuf buffer, int index) {
    return Method.ofCode(buffer.getUnsignedByte(index + 5));
  }

  static int element(ByteBuf buffer, int index) {
    return buffer.getUnsignedByte(index + 6);
  }

  static int expandedBytes(ByteBuf buffer, int index) {
    long size = buffer.getUnsignedIntLE(index + 12);
    if (size > MAX_CHUNK_BYTES) {
      throw new ProtocolException(
          "a chunk that expands to " + size + " bytes, where the limit is " + MAX_CHUNK_BYTES);
    }
    return (int) size;
  }

  /** Fills in the header that the chunk's readable bytes start with. */
  static void stampChunk(ByteBuf chunk, Method method, int element, int expanded) {
    int index = chunk.readerIndex();
    chunk
        .setIntLE(index, chunk.readableBytes() - Frames.HEADER_BYTES)
        .setIntLE(index + 4, CHUNK | (method.code() << 8) | (element << 16))
        .setIntLE(index + 8, 0)
        .setIntLE(index + 12, expanded);
  }

  static ByteBuf encode(LinkMessage message, ByteBufAllocator allocator) {
    ByteBuf out = allocator.ioBuffer().writeZero(Frames.HEADER_BYTES);
    int kind = writeBody(message, out);
    return out.setIntLE(0, out.readableBytes() - Frames.HEADER_BYTES).setByte(4, kind);
  }

  static LinkMessage decode(ByteBuf buffer, int index, int size) {
    Fields in = new Fields(buffer, index, size);
    int kind = kind(buffer, index);
    return switch (kind) {
      case HELLO -> readHello(in);
      case REFUSED -> new LinkMessage.Refused(in.text());
      case HEARTBEAT -> new LinkMessage.Heartbeat();
      case ARRIVAL -> readArrival(in);
      case READY -> new LinkMessage.Ready();
      case SKIPPED -> new LinkMessage.Skipped(in.text());
      case FINISHED -> new LinkMessage.Finished(new Outcome(in.u8(), in.text()));
      case FAILED ->
          new LinkMessage.Failed(in.i32(), in.u8() != 0, new Outcome(in.u8(), in.text()));
      case RECORDS -> new LinkMessage.Records(in.i32(), in.remainingBytes());
      case STORED -> new LinkMessage.Stored(in.i32(), in.u8() != 0);
      case ASK_TIME -> new LinkMessage.AskTime();
      case TIME -> new LinkMessage.Time(in.i64());
      case RECORDED -> new LinkMessage.Recorded();
      case PING -> new LinkMessage.Ping(in.i32());
      case RECEIPT -> new LinkMessage.Receipt(in.i32(), in.i32(), in.i32());
      case NEEDS -> new LinkMessage.Needs(in.i32(), in.i64());
      default -> throw new ProtocolException("a frame of the unexpected kind " + kind);
    };
  }

  /** Returns the message's kind. */
  private static int writeBody(LinkMessage message, ByteBuf out) {
    if (message instanceof LinkMessage.Receipt receipt) {
      out.writeIntLE(receipt.nextPlain()).writeIntLE(receipt.nextBulk()).writeIntLE(receipt.ping());
      return RECEIPT;
    } else if (message instanceof LinkMessage.Ping ping) {
      out.writeIntLE(ping.number());
      return PING;
    } else if (message instanceof LinkMessage.Needs needs) {
      out.writeIntLE(needs.streams()).writeLongLE(needs.productBytes());
      return NEEDS;
    } else if (message instanceof LinkMessage.Hello hello) {
      writeHello(hello, out);
      return HELLO;
    } else if (message instanceof LinkMessage.ForeignHello hello) {
      Fields.writeText(out.writeIntLE(MAGIC).writeIntLE(hello.protocol()), hello.version());
      return HELLO;
    } else if (message instanceof LinkMessage.Refused refused) {
      Fields.writeText(out, refused.reason());
      return REFUSED;
    } else if (message instanceof LinkMessage.Arrival arrival) {
      out.writeLongLE(arrival.bytes()).writeLongLE(arrival.waitedNs());
      return ARRIVAL;
    } else if (message instanceof LinkMessage.Skipped skipped) {
      Fields.writeText(out, skipped.rank());
      return SKIPPED;
    } else if (message instanceof LinkMessage.Finished finished) {
      writeOutcome(finished.outcome(), out);
      return FINISHED;
    } else if (message instanceof LinkMessage.Failed failed) {
      writeOutcome(
          failed.outcome(), out.writeIntLE(failed.origin()).writeBoolean(failed.lostSite()));
      return FAILED;
    } else if (message instanceof LinkMessage.OfRecording recording) {
      return writeOfRecording(recording, out);
    }
    return message instanceof LinkMessage.Ready ? READY : HEARTBEAT;
  }

  private static int writeOfRecording(LinkMessage.OfRecording message, ByteBuf out) {
    if (message instanceof LinkMessage.Records records) {
      out.writeIntLE(records.stream()).writeBytes(records.bytes());
      return RECORDS;
    } else if (message instanceof LinkMessage.Stored stored) {
      out.writeIntLE(stored.bytes()).writeBoolean(stored.enough());
      return STORED;
    } else if (message instanceof LinkMessage.Time time) {
      out.writeLongLE(time.nanoseconds());
      return TIME;
    }
    return message instanceof LinkMessage.AskTime ? ASK_TIME : RECORDED;
  }

  private static void writeOutcome(Outcome outcome, ByteBuf out) {
    Fields.writeText(out.writeByte(outcome.status()), outcome.message());
  }

  private static void writeHello(LinkMessage.Hello hello, ByteBuf out) {
    Terms terms = hello.terms();
    Fields.writeText(out.writeIntLE(MAGIC).writeIntLE(PROTOCOL), terms.version());
    Fields.writeText(out, terms.run());
    Fields.writeText(out, hello.from());
    Fields.writeText(out, hello.to());
    LinkMessage.Place place = hello.place();
    out.writeLongLE(place.token()).writeLongLE(place.peerToken()).writeByte(place.stream());
    out.writeBoolean(terms.littleEndian()).writeByte(terms.longBytes());
    out.writeIntLE(terms.sites().size());
    for (Endpoints.Range site : terms.sites()) {
      Fields.writeText(out, site.site());
      out.writeIntLE(site.first()).writeIntLE(site.count()).writeByte(site.failurePolicy());
    }
    if (terms.recordedAt() != Terms.NOT_RECORDED || !terms.placement().isEmpty()) {
      out.writeIntLE(terms.recordedAt());
    }
    if (!terms.placement().isEmpty()) {
      Fields.writeText(out, terms.placement());
    }
  }

  private static LinkMessage readHello(Fields in) {
    if (in.i32() != MAGIC) {
      throw new ProtocolException("a hello that is not gridspan's");
    }
    int protocol = in.i32();
    String version = in.text();
    if (protocol != PROTOCOL) {
      return new LinkMessage.ForeignHello(protocol, version);
    }
    String run = in.text();
    String from = in.text();
    String to = in.text();
    var place = new LinkMessage.Place(in.i64(), in.i64(), in.u8());
    if (place.stream() >= StreamCount.MOST) {
      throw new ProtocolException(
          "a hello for stream " + place.stream() + " of at most " + StreamCount.MOST);
    }
    boolean littleEndian = in.u8() != 0;
    int longBytes = in.u8();
    List<Endpoints.Range> sites = new ArrayList<>();
    for (int left = in.i32(); left > 0; left--) {
      sites.add(new Endpoints.Range(in.text(), in.i32(), in.i32(), in.u8()));
    }
    int recordedAt = in.hasMore() ? in.i32() : Terms.NOT_RECORDED;
    String placement = in.hasMore() ? in.text() : "";
    Terms terms = new Terms(version, run, littleEndian, longBytes, sites, recordedAt, placement);
    return new LinkMessage.Hello(from, to, place, terms);
  }

  private static LinkMessage readArrival(Fields in) {
    var arrival = new LinkMessage.Arrival(in.i64(), in.i64());
    if (arrival.bytes() <= 0 || arrival.waitedNs() < 0) {
      throw new ProtocolException("an impossible report, " + arrival);
    }
    return arrival;
  }
}
