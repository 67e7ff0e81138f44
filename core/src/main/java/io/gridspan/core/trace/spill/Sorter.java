package io.gridspan.core.trace.spill;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes records word by word, and sorts them by their first word, then their second and so on.
 * Whenever its memory is full it writes a sorted run to disk, and at the end it merges the runs.
 */
public final class Sorter {
  private static final long[] NONE = {};

  private final Spill spill;
  private final int width;
  private final int recordsPerRun;
  private final boolean grouping;
  private long[] words = NONE;
  private int used;
  private long count;
  private long[] groupSizes = NONE;
  private @Nullable WordFile runs;
  private @Nullable Records sorted;

  Sorter(Spill spill, int width, int recordsPerRun, boolean grouping) {
    this.spill = spill;
    this.width = width;
    this.recordsPerRun = recordsPerRun;
    this.grouping = grouping;
  }

  public void add(long word) throws IOException {
    if (used == words.length) {
      makeRoom();
    }
    words[used++] = word;
  }

  /** Adds a word that is not the last of its record. */
  public Sorter put(long word) throws IOException {
    add(word);
    return this;
  }

  /** Ends the adding. */
  public Records sorted() throws IOException {
    if (sorted == null) {
      if (used % width != 0) {
        throw new IllegalStateException("the last record lacks words");
      }
      long[] inMemory = runs == null ? sortInMemory() : NONE;
      WordFile onDisk = runs == null ? null : merge(writeRun());
      words = NONE;
      used = 0;
      for (int i = 1; i < groupSizes.length; i++) {
        groupSizes[i] += groupSizes[i - 1];
      }
      sorted = new Records(inMemory, onDisk, width, count, groupSizes);
    }
    return sorted;
  }

  private void makeRoom() throws IOException {
    if (sorted != null) {
      throw new IllegalStateException("the records are sorted already");
    }
    if (used == recordsPerRun * width) {
      writeRun();
    } else {
      words = Arrays.copyOf(words, Math.min(recordsPerRun * width, Math.max(256, 4 * used)));
    }
  }

  private long[] sortInMemory() {
    long[] result = new long[used];
    int at = 0;
    for (int start : order()) {
      System.arraycopy(words, start, result, at, width);
      at += width;
    }
    return result;
  }

  private WordFile writeRun() throws IOException {
    if (runs == null) {
      runs = new WordFile(spill.file());
    }
    for (int start : order()) {
      runs.append(words, start, width);
    }
    runs.flush();
    used = 0;
    return runs;
  }

  /** Counts the records in memory, and gives their starts in sorted order. */
  private int[] order() {
    int[] starts = new int[used / width];
    for (int i = 0; i < starts.length; i++) {
      starts[i] = i * width;
      if (grouping) {
        int group = (int) words[i * width];
        if (group >= groupSizes.length) {
          groupSizes = Arrays.copyOf(groupSizes, 2 * group + 1);
        }
        groupSizes[group]++;
      }
    }
    count += starts.length;
    mergeSort(starts.clone(), starts, 0, starts.length);
    return starts;
  }

  /**
   * Both arrays hold the same range at first. Records that came in order cost a comparison each.
   */
  private void mergeSort(int[] source, int[] target, int from, int to) {
    if (to - from < 2) {
      return;
    }
    int middle = (from + to) >>> 1;
    mergeSort(target, source, from, middle);
    mergeSort(target, source, middle, to);
    if (inOrder(source[middle - 1], source[middle])) {
      System.arraycopy(source, from, target, from, to - from);
      return;
    }
    for (int i = from, left = from, right = middle; i < to; i++) {
      boolean fromLeft = right == to || (left < middle && inOrder(source[left], source[right]));
      target[i] = fromLeft ? source[left++] : source[right++];
    }
  }

  private boolean inOrder(int first, int second) {
    return compare(words, first, words, second, width) <= 0;
  }

  static int compare(long[] a, int atA, long[] b, int atB, int count) {
    for (int i = 0; i < count; i++) {
      if (a[atA + i] != b[atB + i]) {
        return a[atA + i] < b[atB + i] ? -1 : 1;
      }
    }
    return 0;
  }

  private WordFile merge(WordFile source) throws IOException {
    words = NONE;
    int runCount = Math.toIntExact((count + recordsPerRun - 1) / recordsPerRun);
    List<Cursor> heads = new ArrayList<>();
    for (long first = 0; first < count; first += recordsPerRun) {
      Cursor run =
          new Cursor(source, width, first, Math.min(count, first + recordsPerRun), runCount);
      run.next();
      heads.add(run);
    }
    heads.sort((a, b) -> a.compare(b, width));
    Cursor[] heap = heads.toArray(Cursor[]::new);
    WordFile target = new WordFile(spill.file());
    for (int size = heap.length; size > 0; ) {
      heap[0].copyTo(target);
      if (!heap[0].next()) {
        heap[0] = heap[--size];
      }
      sink(heap, size);
    }
    target.flush();
    source.close();
    return target;
  }

  private void sink(Cursor[] heap, int size) {
    Cursor top = heap[0];
    int at = 0;
    for (int child = 1; child < size; child = 2 * at + 1) {
      if (child + 1 < size && heap[child + 1].compare(heap[child], width) < 0) {
        child++;
      }
      if (top.compare(heap[child], width) <= 0) {
        break;
      }
      heap[at] = heap[child];
      at = child;
    }
    heap[at] = top;
  }
}
