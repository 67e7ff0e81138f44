package io.gridspan.gateway.files.wire;

import io.gridspan.gateway.wire.ProtocolException;

/** The types of frame on the file channel. */
public enum Op {
  READ(1),
  WRITE(2),
  DATA(3),
  ANSWER(4),
  LOST(5),
  OPEN(6),
  CLOSE(7),
  DELETE(8),
  ATTACH(9),
  DETACH(10),
  EXPECT(11),
  FLUSH(12),
  RESIZE(13),
  ALLOCATE(14),
  POINTER_ADD(15),
  POINTER_SET(16),
  LOCK(17),
  UNLOCK(18),
  LIST(19),
  DELIVER(20),
  COMMIT(21),
  LOOKUP(22),
  GET(23),
  ENDED(24);

  private static final Op[] ALL = values();

  final int code;

  Op(int code) {
    this.code = code;
  }

  static Op of(int code) {
    if (code < 1 || code > ALL.length) {
      throw new ProtocolException("a file frame of the unknown type " + code);
    }
    return ALL[code - 1];
  }

  public boolean isReply() {
    return this == DATA || this == ANSWER;
  }
}
