package io.gridspan.gateway.archive;

/** The records of docs/rank-protocol.md. */
enum RecordKind {
  THREAD(1, 1, Form.PLAIN),
  THREAD_END(2, 0, Form.EVENT),
  REGION(3, 1, Form.WITH_LIST),
  ENTER(4, 1, Form.EVENT),
  ENTER_MANY(5, 2, Form.EVENT),
  LEAVE(6, 1, Form.EVENT),
  SEND(7, 5, Form.EVENT),
  ISEND(8, 5, Form.EVENT),
  SENT(9, 1, Form.EVENT),
  WITHDRAWN(10, 1, Form.EVENT),
  POSTED(11, 1, Form.EVENT),
  RECEIVE(12, 5, Form.EVENT),
  GIVEN_UP(13, 1, Form.EVENT),
  COLLECTIVE(14, 5, Form.EVENT),
  COLLECTIVE_STARTED(15, 1, Form.EVENT),
  COLLECTIVE_DONE(16, 6, Form.EVENT),
  COMM(17, 3, Form.WITH_LIST),
  COMM_NAME(18, 1, Form.WITH_LIST),
  RANK(19, 1, Form.WITH_LIST),
  STOPPED(20, 0, Form.WITH_LIST);

  /** Only an event's time means anything. */
  enum Form {
    PLAIN,
    EVENT,
    WITH_LIST
  }

  final int code;
  final int fields;
  final Form form;

  RecordKind(int code, int fields, Form form) {
    this.code = code;
    this.fields = fields;
    this.form = form;
  }

  boolean isSend() {
    return this == SEND || this == ISEND;
  }
}
