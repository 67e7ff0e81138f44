package io.gridspan.gateway.connect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.gridspan.gateway.connect.ConnectMessage.Answer;
import io.gridspan.gateway.connect.ConnectMessage.Op;
import io.gridspan.gateway.connect.ConnectMessage.Request;
import io.gridspan.gateway.connect.ConnectMessage.Verdict;
import io.gridspan.gateway.wire.Endpoints;
import io.gridspan.gateway.wire.Fields;
import io.gridspan.gateway.wire.Frames;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;

/**
 * The encoding of the port channel in docs/coupling-protocol.md.
 *
 * <pre>
 * request: u32 id | i32 timeout | u64 number | text name | text port | runs
 * answer:  u32 id | u32 verdict | u64 number | u64 departures | text | runs
 * </pre>
 */
final class ConnectFrames {
  static final int MAX_NAME_BYTES = 1024;
  static final int MAX_PORT_BYTES = 255;
  static final int MAX_RUNS = 32_000;
  private static final int MAX_ANSWER_BYTES = 2048;

  /** By frame type, from 1. */
  static final List<Op> OPS =
      List.of(
          Op.OPEN, Op.CLOSE, Op.PUBLISH, Op.UNPUBLISH, Op.LOOKUP, Op.ACCEPT, Op.CONNECT, Op.MEET);

  /** By code, from 0. */
  static final List<Verdict> VERDICTS =
      List.of(
          Verdict.DONE,
          Verdict.BAD_NAME,
          Verdict.BAD_SERVICE,
          Verdict.BAD_PORT,
          Verdict.LOST,
          Verdict.FULL,
          Verdict.WITHDRAWN);

  private static final int ANSWER = 9;
  private static final int GONE = 10;
  private static final int HEARD = 11;
  private static final int WITHDRAW = 12;
  private static final int CLOSED = 13;
  private static final int LEAVING = 14;

  private ConnectFrames() {}

  /** The buffer needs no release. */
  static ByteBuf encode(ConnectMessage message, int source, int destination) {
    ByteBuf out = Unpooled.buffer().writeZero(Frames.HEADER_BYTES);
    int type = writeBody(message, out);
    // A site's last words must not pass its last data.
    int flags = type == CLOSED || type == LEAVING ? Frames.BULK : 0;
    return out.setIntLE(0, out.readableBytes() - Frames.HEADER_BYTES)
        .setIntLE(4, Frames.PORT_CHANNEL | (type << 8) | (flags << 16))
        .setIntLE(8, source)
        .setIntLE(12, destination);
  }

  static ConnectMessage decode(ByteBuf buffer, int index, int size, Endpoints endpoints) {
    Fields in = new Fields(buffer, index, size);
    int type = Frames.type(buffer, index);
    return switch (type) {
      case ANSWER ->
          new Answer(
              in.i32(),
              VERDICTS.get(within(in.i32(), 0, VERDICTS.size() - 1, "verdict")),
              in.i64(),
              in.i64(),
              readText(in, MAX_ANSWER_BYTES),
              readMembers(in, endpoints));
      case GONE -> readGone(in, endpoints);
      case HEARD -> new ConnectMessage.Heard(readSite(in, endpoints));
      case WITHDRAW -> new ConnectMessage.Withdraw(in.i32());
      case CLOSED -> new ConnectMessage.Closed(in.text());
      case LEAVING -> new ConnectMessage.Leaving();
      default ->
          new Request(
              OPS.get(within(type, 1, OPS.size(), "type") - 1),
              in.i32(),
              within(in.i32(), Request.NO_TIMEOUT, Integer.MAX_VALUE, "timeout"),
              in.i64(),
              readText(in, MAX_NAME_BYTES),
              readText(in, MAX_PORT_BYTES),
              readMembers(in, endpoints));
    };
  }

  /** Returns the message's type. */
  private static int writeBody(ConnectMessage message, ByteBuf out) {
    if (message instanceof Request request) {
      out.writeIntLE(request.id()).writeIntLE(request.timeoutMs()).writeLongLE(request.number());
      writeText(request.name(), out);
      writeText(request.port(), out);
      writeMembers(request.members(), out);
      return OPS.indexOf(request.op()) + 1;
    } else if (message instanceof Answer answer) {
      out.writeIntLE(answer.id()).writeIntLE(VERDICTS.indexOf(answer.verdict()));
      out.writeLongLE(answer.number()).writeLongLE(answer.departures());
      writeText(answer.text(), out);
      writeMembers(answer.members(), out);
      return ANSWER;
    } else if (message instanceof ConnectMessage.Gone gone) {
      out.writeIntLE(gone.site()).writeIntLE(0).writeLongLE(gone.departures());
      return GONE;
    } else if (message instanceof ConnectMessage.Heard heard) {
      out.writeIntLE(heard.site());
      return HEARD;
    } else if (message instanceof ConnectMessage.Withdraw withdraw) {
      out.writeIntLE(withdraw.id());
      return WITHDRAW;
    } else if (message instanceof ConnectMessage.Closed closed) {
      Fields.writeText(out, closed.failure());
      return CLOSED;
    }
    return LEAVING;
  }

  private static void writeText(String text, ByteBuf out) {
    out.writeIntLE(text.length()).writeBytes(text.getBytes(ISO_8859_1));
  }

  /** A program's names are bytes in no particular encoding, and must come back as they are. */
  private static String readText(Fields in, int maxBytes) {
    return new String(in.bytes(within(in.i32(), 0, maxBytes, "length of text")), ISO_8859_1);
  }

  private static void writeMembers(Members members, ByteBuf out) {
    out.writeIntLE(members.runs().size());
    members.runs().forEach(run -> out.writeIntLE(run.first()).writeIntLE(run.count()));
  }

  private static Members readMembers(Fields in, Endpoints endpoints) {
    List<Members.Run> runs = new ArrayList<>();
    int unused = endpoints.fixed();
    for (int left = within(in.i32(), 0, MAX_RUNS, "number of runs"); left > 0; left--) {
      int first = within(in.i32(), 0, endpoints.fixed() - 1, "endpoint");
      int count = within(in.i32(), 1, Math.min(unused, endpoints.fixed() - first), "run");
      runs.add(new Members.Run(first, count));
      unused -= count;
    }
    return new Members(runs);
  }

  private static ConnectMessage readGone(Fields in, Endpoints endpoints) {
    int site = readSite(in, endpoints);
    within(in.i32(), 0, 0, "padding");
    return new ConnectMessage.Gone(site, in.i64());
  }

  private static int readSite(Fields in, Endpoints endpoints) {
    return within(in.i32(), 0, endpoints.siteOf(endpoints.fixed() - 1), "site");
  }

  private static int within(int value, int least, int most, String what) {
    if (value < least || value > most) {
      throw new ProtocolException(
          "a port frame whose %s is %d, not %d to %d".formatted(what, value, least, most));
    }
    return value;
  }
}
