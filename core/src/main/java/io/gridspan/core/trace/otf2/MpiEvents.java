package io.gridspan.core.trace.otf2;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Events;

/** Events with what only OTF2 says of MPI: requests and collectives. */
public interface MpiEvents extends Events {
  /** What an event does, beyond its {@link #kind}. */
  enum Role {
    NONE,
    /** A {@code SEND} that does not block. */
    SEND_STARTED,
    SEND_COMPLETED,
    RECEIVE_POSTED,
    /** A {@code RECEIVE} that was posted earlier. */
    RECEIVE_COMPLETED,
    CANCELLED,
    /** The end of a blocking collective, which began with its call. */
    COLLECTIVE,
    COLLECTIVE_STARTED,
    COLLECTIVE_COMPLETED
  }

  /**
   * One rank's part in a collective. Writers count the bytes in different ways.
   *
   * @param communicator -1 if the rank is alone in it
   * @param root a timeline, {@link Collective#NO_ROOT} or {@link Collective#ROOT_IN_OWN_GROUP}
   */
  record Part(Collective kind, long communicator, int root, long sent, long received) {}

  Role role();

  /** Of any role but {@code NONE} and {@code COLLECTIVE}. A rank may use the number again. */
  long request() throws BadTrace;

  /** Of {@code COLLECTIVE} and {@code COLLECTIVE_COMPLETED}. */
  Part part() throws BadTrace;

  /** This timeline's rank in the communicator of that part, or -1. */
  int place() throws BadTrace;

  /** How many calls an {@code ENTER} stands for: gridspan's recorder joins streaks of polls. */
  long calls() throws BadTrace;
}
