package io.gridspan.gateway.files.wire;

import java.util.Arrays;

/**
 * A set of the bytes of one page. It never changes. Data goes with it packed: the bytes of its
 * stretches, one after another.
 */
public final class Extents {
  public static final int PAGE_BYTES = 128 << 10;
  public static final Extents NONE = new Extents(new int[0]);

  /** Which bytes an operation keeps: bit 1 of this set alone, 2 of the other alone, 3 of both. */
  private static final int UNION = 0b1110;

  private static final int MINUS = 0b0010;
  private static final int INTERSECTION = 0b1000;

  /** The start and the end of each stretch, strictly rising. */
  private final int[] bounds;

  private final int bytes;

  Extents(int[] bounds) {
    this.bounds = bounds;
    int sum = 0;
    for (int i = 0; i < bounds.length; i += 2) {
      sum += bounds[i + 1] - bounds[i];
    }
    bytes = sum;
  }

  public int bytes() {
    return bytes;
  }

  public boolean isEmpty() {
    return bytes == 0;
  }

  public int count() {
    return bounds.length / 2;
  }

  public int start(int stretch) {
    return bounds[2 * stretch];
  }

  public int length(int stretch) {
    return bounds[2 * stretch + 1] - bounds[2 * stretch];
  }

  /** One stretch from its first byte to its last. It must not be empty. */
  public Extents span() {
    return new Extents(new int[] {bounds[0], bounds[bounds.length - 1]});
  }

  public Extents union(Extents other) {
    return isEmpty() ? other : other.isEmpty() ? this : combine(other, UNION);
  }

  public Extents minus(Extents other) {
    return isEmpty() || other.isEmpty() ? this : combine(other, MINUS);
  }

  public Extents intersection(Extents other) {
    return combine(other, INTERSECTION);
  }

  /** Copies the bytes that both sets have, from this one's packed data to the other's. */
  public void copy(byte[] data, int at, Extents other, byte[] otherData, int otherAt) {
    int mine = 0;
    int theirs = 0;
    while (mine < bounds.length && theirs < other.bounds.length) {
      int start = Math.max(bounds[mine], other.bounds[theirs]);
      int end = Math.min(bounds[mine + 1], other.bounds[theirs + 1]);
      if (start < end) {
        System.arraycopy(
            data,
            at + start - bounds[mine],
            otherData,
            otherAt + start - other.bounds[theirs],
            end - start);
      }
      if (bounds[mine + 1] == end) {
        at += end - bounds[mine];
        mine += 2;
      } else {
        otherAt += end - other.bounds[theirs];
        theirs += 2;
      }
    }
  }

  private Extents combine(Extents other, int kept) {
    int[] result = new int[bounds.length + other.bounds.length];
    int size = 0;
    int mine = 0;
    int theirs = 0;
    while (mine < bounds.length || theirs < other.bounds.length) {
      int own = mine < bounds.length ? bounds[mine] : Integer.MAX_VALUE;
      int foreign = theirs < other.bounds.length ? other.bounds[theirs] : Integer.MAX_VALUE;
      int at = Math.min(own, foreign);
      mine += own == at ? 1 : 0;
      theirs += foreign == at ? 1 : 0;
      // After an odd number of bounds, a set is inside a stretch.
      if (((kept >> (mine % 2 + 2 * (theirs % 2))) & 1) != size % 2) {
        result[size++] = at;
      }
    }
    return size == 0 ? NONE : new Extents(Arrays.copyOf(result, size));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Extents extents && Arrays.equals(bounds, extents.bounds);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bounds);
  }

  @Override
  public String toString() {
    return Arrays.toString(bounds);
  }
}
