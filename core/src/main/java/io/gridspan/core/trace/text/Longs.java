package io.gridspan.core.trace.text;

import java.util.Arrays;

/** A stack of rows that each hold the same number of longs. */
public final class Longs {
  private static final long[] NONE = {};

  private final int width;
  private long[] words = NONE;
  private int size;

  public Longs(int width) {
    this.width = width;
  }

  public int size() {
    return size;
  }

  /** Adds a row for the caller to set, and gives its place. */
  public int push() {
    if (size * width == words.length) {
      words = Arrays.copyOf(words, Math.max(width, 2 * words.length));
    }
    return size++;
  }

  public long get(int row, int column) {
    return words[row * width + column];
  }

  public void set(int row, int column, long value) {
    words[row * width + column] = value;
  }

  public void copy(int from, int to) {
    System.arraycopy(words, from * width, words, to * width, width);
  }

  /** The rows above it move down. */
  public void remove(int row) {
    size--;
    System.arraycopy(words, (row + 1) * width, words, row * width, (size - row) * width);
    // Many stacks may each have been deep once.
    if (words.length > 16 * width && size * width < words.length / 4) {
      words = Arrays.copyOf(words, words.length / 2);
    }
  }

  public void pop() {
    remove(size - 1);
  }
}
