package io.gridspan.core.trace.otf2;

/**
 * The ticks that a cut keeps, with both ends, counted from the first event.
 *
 * @param isWhole whether no event is outside it
 */
record Window(long first, long last, boolean isWhole) {
  boolean contains(long time) {
    return time >= first && time <= last;
  }
}
