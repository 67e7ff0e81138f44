package io.gridspan.core.trace.otf2;

import io.gridspan.core.trace.BadTrace;
import org.jspecify.annotations.Nullable;

/**
 * A record's part in something other than a call that one record begins and another ends, such as a
 * collective, a held lock or a communicator's life.
 */
record Bracket(Key key, Role role) {
  private static final int MEASUREMENT_OFF = 2;

  /** The type of the record that begins it, and the id that its records share. */
  record Key(int family, long id) {
    boolean isRequest() {
      return family == EventType.ISEND;
    }
  }

  enum Role {
    OPENS,
    CONTINUES,
    CLOSES
  }

  /** Null if the event stands alone. */
  static @Nullable Bracket of(LocationEvents event) throws BadTrace {
    int type = event.record().type();
    Decoder in = event.record().fields();
    return switch (type) {
      case EventType.ISEND, EventType.IRECV_REQUEST -> opens(EventType.ISEND, event.request());
      case EventType.ISEND_COMPLETE, EventType.IRECV, EventType.REQUEST_CANCELLED ->
          closes(EventType.ISEND, event.request());
      case EventType.REQUEST_TEST ->
          new Bracket(new Key(EventType.ISEND, event.request()), Role.CONTINUES);
      case EventType.COLLECTIVE_REQUEST -> opens(EventType.ISEND, in.u64());
      case EventType.COLLECTIVE_COMPLETE -> closes(EventType.ISEND, afterByte(in, 4).u64());
      case EventType.MEASUREMENT -> in.u8() == MEASUREMENT_OFF ? opens(type, 0) : closes(type, 0);
      case EventType.COLLECTIVE_BEGIN,
          EventType.RMA_COLLECTIVE_BEGIN,
          EventType.OMP_FORK,
          EventType.THREAD_FORK,
          EventType.PROGRAM_BEGIN ->
          opens(type, 0);
      // The type of a record that ends something mostly follows that of the one that begins it.
      case EventType.COLLECTIVE_END,
          EventType.RMA_COLLECTIVE_END,
          EventType.OMP_JOIN,
          EventType.THREAD_JOIN,
          EventType.PROGRAM_END ->
          closes(type - 1, 0);
      case EventType.OMP_ACQUIRE_LOCK,
          EventType.WINDOW_CREATE,
          EventType.TEAM_BEGIN,
          EventType.IO_CREATE_HANDLE,
          EventType.COMM_CREATE,
          EventType.THREAD_BEGIN ->
          opens(type, in.u32());
      case EventType.OMP_RELEASE_LOCK,
          EventType.WINDOW_DESTROY,
          EventType.TEAM_END,
          EventType.IO_DESTROY_HANDLE,
          EventType.COMM_DESTROY ->
          closes(type - 1, in.u32());
      case EventType.THREAD_END -> closes(EventType.THREAD_BEGIN, in.u32());
      case EventType.IO_DUPLICATE_HANDLE -> opens(EventType.IO_CREATE_HANDLE, after(in, 1).u32());
      case EventType.ACQUIRE_LOCK -> opens(type, afterByte(in, 0).u32());
      case EventType.RELEASE_LOCK -> closes(EventType.ACQUIRE_LOCK, afterByte(in, 0).u32());
      case EventType.IO_BEGIN -> opens(type, afterByte(after(in, 1), 2).u64());
      case EventType.IO_COMPLETE -> closes(EventType.IO_BEGIN, after(in, 2).u64());
      case EventType.IO_CANCELLED -> closes(EventType.IO_BEGIN, after(in, 1).u64());
      default -> null;
    };
  }

  private static Bracket opens(int family, long id) {
    return new Bracket(new Key(family, id), Role.OPENS);
  }

  private static Bracket closes(int family, long id) {
    return new Bracket(new Key(family, id), Role.CLOSES);
  }

  private static Decoder afterByte(Decoder in, int integers) throws BadTrace {
    in.u8();
    return after(in, integers);
  }

  private static Decoder after(Decoder in, int integers) throws BadTrace {
    for (int i = 0; i < integers; i++) {
      in.u64();
    }
    return in;
  }
}
