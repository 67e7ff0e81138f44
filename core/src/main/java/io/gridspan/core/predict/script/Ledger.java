package io.gridspan.core.predict.script;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.otf2.Collective;
import io.gridspan.core.trace.spill.Cursor;
import io.gridspan.core.trace.spill.Sorter;
import io.gridspan.core.trace.spill.Spill;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** All ranks' operations before they are matched. */
@SuppressWarnings("EnumOrdinal") // For scratch files, which only this process reads.
final class Ledger {
  /** Sends and receives that agree in their first words match in order. */
  static final int MATCHING_WORDS = 2;

  /** One end of a message. */
  record End(int from, int to, long channel, Span span, long bytes, SendMode mode) {
    private static final int WORDS = Span.WORDS + 4;
    private static final List<SendMode> MODES = List.of(SendMode.values());

    static End read(Cursor record) {
      return new End(
          (int) (record.get(0) >> 32),
          record.getInt(0),
          record.get(1),
          Span.read(record, 2),
          record.get(WORDS - 2),
          MODES.get(record.getInt(WORDS - 1)));
    }

    End during(Span other) {
      return new End(from, to, channel, other, bytes, mode);
    }

    private void write(Sorter out) throws IOException {
      span.write(out.put((long) from << 32 | to).put(channel)).put(bytes).add(mode.ordinal());
    }
  }

  /**
   * One rank's call of a collective.
   *
   * @param communicator negative for calls that are known by their name alone, one for each name
   * @param root a rank of the job, or one of {@link Collective}'s constants
   * @param place its rank in the communicator where that matters, and else in the job
   */
  record Call(
      long communicator,
      int rank,
      Span span,
      Collective kind,
      int root,
      int place,
      long sent,
      long received) {
    static final int WORDS = Span.WORDS + 7;
    private static final List<Collective> KINDS = List.of(Collective.values());

    static Call read(Cursor record, int first) {
      int rest = first + 2 + Span.WORDS;
      return new Call(
          record.get(first),
          record.getInt(first + 1),
          Span.read(record, first + 2),
          KINDS.get(record.getInt(rest)),
          record.getInt(rest + 1),
          record.getInt(rest + 2),
          record.get(rest + 3),
          record.get(rest + 4));
    }

    void write(Sorter out) throws IOException {
      span.write(out.put(communicator).put(rank));
      out.put(kind.ordinal()).put(root).put(place).put(sent).add(received);
    }
  }

  final Sorter sends;
  final Sorter receives;
  final Sorter calls;
  final Map<Doubt, Long> doubts = new EnumMap<>(Doubt.class);
  private final String traceName;
  private final int maxOperations;
  private int operations;

  Ledger(Spill spill, String traceName, int maxOperations) {
    sends = spill.sorter(End.WORDS);
    receives = spill.sorter(End.WORDS);
    calls = spill.sorter(Call.WORDS);
    this.traceName = traceName;
    this.maxOperations = maxOperations;
  }

  void send(End send) throws IOException {
    count();
    send.write(sends);
  }

  void receive(End receive) throws IOException {
    count();
    receive.write(receives);
  }

  void call(Call call) throws IOException {
    count();
    call.write(calls);
  }

  void doubt(Doubt doubt, long count) {
    doubts.merge(doubt, count, Long::sum);
  }

  BadTrace tooMany(String what, int limit) {
    return new BadTrace(
        traceName,
        String.format(
            Locale.ROOT, "a prediction takes up to %,d %s; cut a shorter part", limit, what));
  }

  private void count() throws BadTrace {
    if (++operations > maxOperations) {
      throw tooMany("sends, receives and collective calls", maxOperations);
    }
  }
}
