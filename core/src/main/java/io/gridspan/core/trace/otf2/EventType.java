package io.gridspan.core.trace.otf2;

/** The event records that mean something to gridspan. Others are skipped or copied as they are. */
final class EventType {
  static final int BUFFER_FLUSH = 10;
  static final int MEASUREMENT = 11;
  static final int ENTER = 12;
  static final int LEAVE = 13;
  static final int SEND = 14;
  static final int ISEND = 15;
  static final int ISEND_COMPLETE = 16;
  static final int IRECV_REQUEST = 17;
  static final int RECV = 18;
  static final int IRECV = 19;
  static final int REQUEST_TEST = 20;
  static final int REQUEST_CANCELLED = 21;
  static final int COLLECTIVE_BEGIN = 22;
  static final int COLLECTIVE_END = 23;
  static final int OMP_FORK = 24;
  static final int OMP_JOIN = 25;
  static final int OMP_ACQUIRE_LOCK = 26;
  static final int OMP_RELEASE_LOCK = 27;
  static final int OMP_TASK_CREATE = 28;
  static final int OMP_TASK_SWITCH = 29;
  static final int OMP_TASK_COMPLETE = 30;
  static final int WINDOW_CREATE = 35;
  static final int WINDOW_DESTROY = 36;
  static final int RMA_COLLECTIVE_BEGIN = 37;
  static final int RMA_COLLECTIVE_END = 38;
  static final int THREAD_FORK = 53;
  static final int THREAD_JOIN = 54;
  static final int TEAM_BEGIN = 55;
  static final int TEAM_END = 56;
  static final int ACQUIRE_LOCK = 57;
  static final int RELEASE_LOCK = 58;
  static final int THREAD_BEGIN = 63;
  static final int THREAD_END = 65;
  static final int CONTEXT_ENTER = 66;
  static final int CONTEXT_LEAVE = 67;
  static final int IO_CREATE_HANDLE = 69;
  static final int IO_DESTROY_HANDLE = 70;
  static final int IO_DUPLICATE_HANDLE = 71;
  static final int IO_BEGIN = 75;
  static final int IO_COMPLETE = 78;
  static final int IO_CANCELLED = 79;
  static final int PROGRAM_BEGIN = 83;
  static final int PROGRAM_END = 84;
  static final int COLLECTIVE_REQUEST = 85;
  static final int COLLECTIVE_COMPLETE = 86;
  static final int COMM_CREATE = 87;
  static final int COMM_DESTROY = 88;

  private EventType() {}

  /** Whether the record is one integer with no length before it, as some of OTF2 1.0 are. */
  static boolean isBare(int type) {
    return switch (type) {
      case ENTER, LEAVE, ISEND_COMPLETE, IRECV_REQUEST, REQUEST_TEST, REQUEST_CANCELLED -> true;
      case OMP_FORK, OMP_TASK_CREATE, OMP_TASK_SWITCH, OMP_TASK_COMPLETE -> true;
      default -> false;
    };
  }
}
