package io.gridspan.core.trace.spill;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads a range of records in order. It starts before the first. */
public final class Cursor {
  private final @Nullable WordFile file;
  private final int width;
  private final long[] block;
  private final long endWord;
  private long nextWord;
  private int at;
  private int limit;

  Cursor(long[] words, int width, long first, long end) {
    this.file = null;
    this.width = width;
    this.block = words;
    this.endWord = 0;
    this.at = (int) (first - 1) * width;
    this.limit = (int) end * width;
  }

  /** It is one of {@code sharers} cursors that may be open at once, and buffers accordingly. */
  Cursor(WordFile file, int width, long first, long end, int sharers) {
    int words = Math.min(WordFile.BLOCK_WORDS, (1 << 20) / sharers);
    this.file = file;
    this.width = width;
    this.block = new long[(int) Math.min(end - first, Math.max(4, words / width)) * width];
    this.nextWord = first * width;
    this.endWord = end * width;
  }

  public boolean next() throws IOException {
    if (at + width < limit) {
      at += width;
      return true;
    }
    if (file == null || nextWord == endWord) {
      return false;
    }
    limit = (int) Math.min(block.length, endWord - nextWord);
    file.read(nextWord, block, limit);
    nextWord += limit;
    at = 0;
    return true;
  }

  public long get(int word) {
    return block[at + word];
  }

  public int getInt(int word) {
    return (int) block[at + word];
  }

  /** Compares the first words of this record with those of the other's. */
  int compare(Cursor other, int words) {
    return Sorter.compare(block, at, other.block, other.at, words);
  }

  void copyTo(WordFile target) throws IOException {
    target.append(block, at, width);
  }
}
