package io.gridspan.core.trace.text;

/** Stands for a text in a table or in a record of fixed size. */
public final class Fingerprint {
  private Fingerprint() {}

  /** The seed may be the fingerprint of what comes before the text. */
  public static long of(long seed, char[] text, int from, int to) {
    long hash = mix(mix(seed) + to - from);
    int at = from;
    for (; at + 4 <= to; at += 4) {
      long low = text[at] | (long) text[at + 1] << 16;
      hash = mix(hash ^ (low | (long) text[at + 2] << 32 | (long) text[at + 3] << 48));
    }
    long rest = 0;
    for (; at < to; at++) {
      rest = rest << 16 | text[at];
    }
    return mix(hash ^ rest);
  }

  private static long mix(long value) {
    long mixed = (value ^ (value >>> 32)) * 0x9E3779B97F4A7C15L;
    mixed = (mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L;
    return mixed ^ (mixed >>> 32);
  }
}
