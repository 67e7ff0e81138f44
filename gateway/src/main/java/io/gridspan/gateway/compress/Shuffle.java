package io.gridspan.gateway.compress;

import io.gridspan.gateway.wire.Frames;
import java.nio.ByteBuffer;

/**
 * The byte shuffle. Words are dealt out to eight rows, and each column, a square of 8 by 8 bytes,
 * is transposed, so that row k holds byte k of every word. The rows are separate arrays because
 * Java 17 vectorizes a loop only if it uses the same index in all of them.
 */
final class Shuffle {
  static final int ROWS = 8;

  private final long[][] rows = new long[ROWS][Frames.MAX_FRAME_BYTES / Words.GROUP_BYTES];
  private final Words words;

  Shuffle(Words words) {
    this.words = words;
  }

  void fromWords() {
    for (int start = 0; start < columns(); start += Words.STEPS_PER_CALL) {
      int end = Math.min(columns(), start + Words.STEPS_PER_CALL);
      for (int row = 0; row < ROWS; row += 2) {
        deal(words.values(), row, rows[row], rows[row + 1], start, end);
      }
      transpose(start, end);
    }
  }

  void toWords() {
    for (int start = 0; start < columns(); start += Words.STEPS_PER_CALL) {
      int end = Math.min(columns(), start + Words.STEPS_PER_CALL);
      transpose(start, end);
      for (int row = 0; row < ROWS; row += 2) {
        collect(words.values(), row, rows[row], rows[row + 1], start, end);
      }
    }
  }

  void readRow(int row, ByteBuffer in) {
    in.asLongBuffer().get(rows[row], 0, columns());
    in.position(in.position() + columns() * Long.BYTES);
  }

  void writeRow(int row, ByteBuffer out) {
    out.asLongBuffer().put(rows[row], 0, columns());
    out.position(out.position() + columns() * Long.BYTES);
  }

  /** A mask of every other piece of a word, for pieces of 8, 16 or 32 bits. */
  static long evenPieces(int bits) {
    return switch (bits) {
      case Byte.SIZE -> 0x00FF00FF00FF00FFL;
      case Short.SIZE -> 0x0000FFFF0000FFFFL;
      default -> 0x00000000FFFFFFFFL;
    };
  }

  private int columns() {
    return words.count() / ROWS;
  }

  /** Trades the squares' quarters across the diagonal, then the quarters' quarters, then bytes. */
  private void transpose(int start, int end) {
    for (int distance = ROWS / 2; distance > 0; distance /= 2) {
      for (int row = 0; row < ROWS; row++) {
        if ((row & distance) == 0) {
          trade(rows[row], rows[row + distance], distance * Byte.SIZE, start, end);
        }
      }
    }
  }

  private static void trade(long[] upper, long[] lower, int bits, int start, int end) {
    long mask = evenPieces(bits);
    for (int i = start; i < end; i++) {
      long first = upper[i];
      long second = lower[i];
      long traded = ((first >>> bits) ^ second) & mask;
      upper[i] = first ^ (traded << bits);
      lower[i] = second ^ traded;
    }
  }

  private static void deal(long[] values, int row, long[] upper, long[] lower, int start, int end) {
    for (int i = start; i < end; i++) {
      upper[i] = values[ROWS * i + row];
      lower[i] = values[ROWS * i + row + 1];
    }
  }

  private static void collect(
      long[] values, int row, long[] upper, long[] lower, int start, int end) {
    for (int i = start; i < end; i++) {
      values[ROWS * i + row] = upper[i];
      values[ROWS * i + row + 1] = lower[i];
    }
  }
}
