package io.gridspan.gateway.archive;

import java.io.ByteArrayOutputStream;

/** Writes a rank's records, as the recorder does. */
final class Records {
  static final int WORLD = 1;

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private long last;

  /** A rank that has joined, and has the region 0. */
  static Records of(int rank) {
    return new Records()
        .add(RecordKind.REGION, 0, 1)
        .list("MPI_Sendrecv".chars().toArray())
        .add(RecordKind.RANK, 0, rank)
        .list();
  }

  Records add(RecordKind kind, long time, long... fields) {
    long step = time - last;
    last = time;
    number(kind.code);
    number((step << 1) ^ (step >> 63));
    for (long field : fields) {
      number(field);
    }
    return this;
  }

  Records list(int... items) {
    number(items.length);
    for (int item : items) {
      number(item);
    }
    return this;
  }

  /** A call with one end of a message in it. */
  void message(RecordKind kind, long time, int peer, int tag, long bytes) {
    add(RecordKind.ENTER, time, 0);
    add(kind, time, WORLD, peer, tag, bytes, 0);
    add(RecordKind.LEAVE, time + 1, 0);
  }

  byte[] bytes() {
    return out.toByteArray();
  }

  private void number(long number) {
    for (; (number & ~0x7FL) != 0; number >>>= 7) {
      out.write((int) number | 0x80);
    }
    out.write((int) number);
  }
}
