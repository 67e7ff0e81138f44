package io.gridspan.core.guest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.Texts;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.HexFormat;

/** One WebSocket message between a portable rank's host and the gateway. */
public sealed interface GuestMessage {
  int VERSION = 1;
  int SECRET_BYTES = 16;
  int MAX_PIECE_BYTES = 64 * 1024;
  int MAX_BYTES = MAX_PIECE_BYTES + 9;
  int MAX_NAME_CHARS = 80;
  int MAX_TEXT_CHARS = 1000;

  /** Of a job at a time, and so of one machine. */
  int MAX_RANKS = 500;

  /**
   * The host's first message.
   *
   * @param secret 16 bytes in hex
   * @param ranks that share the stream; more than one only for a site's machine
   */
  record Attach(int version, String secret, boolean resume, long received, String name, int ranks)
      implements GuestMessage {
    public Attach {
      Texts.require(ranks >= 1 && ranks <= MAX_RANKS, "an attachment of " + ranks + " ranks");
    }

    public Attach(int version, String secret, boolean resume, long received, String name) {
      this(version, secret, resume, received, name, 1);
    }

    @Override
    public String toString() {
      return "an attachment of " + name;
    }
  }

  record Attached(int id, int patienceMillis, long received) implements GuestMessage {}

  /** An acknowledgement, and the next piece of the stream: what remains in the buffer. */
  record Bytes(long received, ByteBuffer piece) implements GuestMessage {}

  record Leave() implements GuestMessage {}

  record Detach(String cause) implements GuestMessage {}

  record Ended(Reason reason, String text) implements GuestMessage {}

  /** Why a rank's connection ends, in the order of the codes from 1. */
  enum Reason {
    OVER,
    LOST,
    REMOVED,
    REFUSED
  }

  default byte[] encode() {
    if (this instanceof Attach attach) {
      byte[] name = text(attach.name(), MAX_NAME_CHARS);
      return startAttach(attach.ranks(), 29 + name.length)
          .putInt(attach.version())
          .put(HexFormat.of().parseHex(attach.secret()))
          .put((byte) (attach.resume() ? 1 : 0))
          .putLong(attach.received())
          .put(name)
          .array();
    }
    if (this instanceof Attached attached) {
      return Layout.start(2, 16)
          .putInt(attached.id())
          .putInt(attached.patienceMillis())
          .putLong(attached.received())
          .array();
    }
    if (this instanceof Bytes bytes) {
      return Layout.start(3, 8 + bytes.piece().remaining())
          .putLong(bytes.received())
          .put(bytes.piece().duplicate())
          .array();
    }
    if (this instanceof Detach detach) {
      byte[] cause = text(detach.cause(), MAX_TEXT_CHARS);
      return Layout.start(5, cause.length).put(cause).array();
    }
    if (this instanceof Ended ended) {
      byte[] text = text(ended.text(), MAX_TEXT_CHARS);
      byte code =
          switch (ended.reason()) {
            case OVER -> 1;
            case LOST -> 2;
            case REMOVED -> 3;
            case REFUSED -> 4;
          };
      return Layout.start(6, 1 + text.length).put(code).put(text).array();
    }
    return Layout.start(4, 0).array();
  }

  /**
   * Reads what remains in the buffer, and leaves its position. A piece shares the buffer's bytes,
   * and text comes out as one printable line.
   *
   * @throws IllegalArgumentException naming what is malformed
   */
  static GuestMessage decode(ByteBuffer message) {
    ByteBuffer in = Layout.reader(message, MAX_BYTES);
    try {
      int kind = in.get();
      return switch (kind) {
        case 1 -> attach(1, in);
        case 2 -> new Attached(in.getInt(), in.getInt(), in.getLong());
        case 3 -> new Bytes(in.getLong(), in.slice());
        case 4 -> new Leave();
        case 5 -> new Detach(line(in, MAX_TEXT_CHARS));
        case 6 -> new Ended(reason(in.get()), line(in, MAX_TEXT_CHARS));
        case 7 -> attach(several(in.getInt()), in);
        default -> throw new IllegalArgumentException("a message of the unknown kind " + kind);
      };
    } catch (BufferUnderflowException e) {
      throw new IllegalArgumentException("a message that ends too soon", e);
    }
  }

  private static ByteBuffer startAttach(int ranks, int bytes) {
    return ranks == 1 ? Layout.start(1, bytes) : Layout.start(7, 4 + bytes).putInt(ranks);
  }

  private static int several(int ranks) {
    Texts.require(ranks != 1, "an attachment of several ranks that has one");
    return ranks;
  }

  private static Attach attach(int ranks, ByteBuffer in) {
    return new Attach(in.getInt(), secret(in), in.get() == 1, in.getLong(), name(in), ranks);
  }

  private static Reason reason(int code) {
    Texts.require(code >= 1 && code <= Reason.values().length, "the unknown reason " + code);
    return Reason.values()[code - 1];
  }

  private static String secret(ByteBuffer in) {
    byte[] secret = new byte[SECRET_BYTES];
    in.get(secret);
    return HexFormat.of().formatHex(secret);
  }

  private static String name(ByteBuffer in) {
    return line(in, MAX_NAME_CHARS);
  }

  private static String line(ByteBuffer in, int maxChars) {
    String text = cut(UTF_8.decode(in).toString(), maxChars);
    return text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202a-\\u202e\\u2066-\\u2069]", " ").strip();
  }

  private static byte[] text(String text, int maxChars) {
    return cut(text, maxChars).getBytes(UTF_8);
  }

  private static String cut(String text, int maxChars) {
    int chars = Math.min(maxChars, text.codePointCount(0, text.length()));
    return text.substring(0, text.offsetByCodePoints(0, chars));
  }
}
