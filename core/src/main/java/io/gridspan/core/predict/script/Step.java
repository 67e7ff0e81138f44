package io.gridspan.core.predict.script;

import io.gridspan.core.trace.spill.Cursor;
import io.gridspan.core.trace.spill.Sorter;
import java.io.IOException;
import java.util.List;

/**
 * A rank starts an operation, or waits for its end. Times are the recording's, in ticks. What lies
 * between two steps is work.
 *
 * @param since when the wait began; the ends that one call waits for share it
 * @param ready when the last of the other ranks that it waits for had done its part
 * @param time when the step was over
 */
@SuppressWarnings("EnumOrdinal") // For scratch files, which only this process reads.
public record Step(Kind kind, Operation operation, long since, long ready, long time) {
  /** An operation's start, and then its end. */
  public enum Kind {
    SEND,
    SENT,
    POST,
    RECEIVED,
    JOIN,
    JOINED;

    public boolean waits() {
      return ordinal() % 2 == 1;
    }
  }

  /**
   * A message or a collective.
   *
   * @param number the same at all its ranks; messages and collectives are numbered apart
   * @param peer a message's other rank, or the root
   * @param style a {@link SendMode} or a {@link Spread}
   * @param crossedSites whether it did so in the recording
   */
  public record Operation(int number, int peer, long bytes, int style, boolean crossedSites) {
    private static final List<SendMode> MODES = List.of(SendMode.values());
    private static final List<Spread> SPREADS = List.of(Spread.values());

    public SendMode mode() {
      return MODES.get(style);
    }

    public Spread spread() {
      return SPREADS.get(style);
    }
  }

  static final int WORDS = 8;
  private static final List<Kind> KINDS = List.of(Kind.values());

  /** Writes an operation's two steps at one rank, as records that sort into the rank's order. */
  static void write(Sorter out, int rank, Kind start, Operation operation, Span span, long ready)
      throws IOException {
    long started = span.start().time();
    new Step(start, operation, started, started, started).write(out, rank, span.start());
    new Step(KINDS.get(start.ordinal() + 1), operation, span.since(), ready, span.end().time())
        .write(out, rank, span.end());
  }

  private void write(Sorter out, int rank, Moment at) throws IOException {
    int flags = kind.ordinal() << 5 | operation.style << 1 | (operation.crossedSites ? 1 : 0);
    out.put(rank).put(time).put(at.order()).put(flags);
    out.put((long) operation.number << 32 | Integer.toUnsignedLong(operation.peer));
    out.put(operation.bytes).put(since).add(ready);
  }

  public static Step read(Cursor record) {
    int flags = record.getInt(3);
    int number = (int) (record.get(4) >> 32);
    return new Step(
        KINDS.get(flags >> 5),
        new Operation(number, record.getInt(4), record.get(5), flags >> 1 & 15, flags % 2 == 1),
        record.get(6),
        record.get(7),
        record.get(1));
  }
}
