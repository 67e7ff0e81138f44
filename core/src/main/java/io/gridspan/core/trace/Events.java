package io.gridspan.core.trace;

import java.io.Closeable;
import java.io.IOException;

/**
 * A cursor over one timeline's events. Times are ticks since the trace's first event, and never
 * fall. Calls may overlap without nesting, and one may never be left.
 */
public interface Events extends Closeable {
  /**
   * What an event is. Each {@code LEAVE} completes one call, and each {@code SEND} is a message.
   */
  enum Kind {
    ENTER,
    LEAVE,
    SEND,
    RECEIVE,
    /** Anything else that has a time, such as a counter's value. */
    OTHER
  }

  /** Moves to the next event, if there is one. */
  boolean next() throws IOException;

  Kind kind();

  long time();

  /** What is entered or left. */
  int region();

  /** When the call that is left was entered. */
  long entered();

  /** A timeline of the rank at a message's other end, or -1 if that is unknown. */
  int peer();

  /** A message's length. */
  long bytes();

  /** Sends and receives between the same two ranks match in order if they have the same channel. */
  long channel();
}
