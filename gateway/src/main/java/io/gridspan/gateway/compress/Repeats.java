package io.gridspan.gateway.compress;

import java.util.List;

/**
 * Estimates what zstd alone would leave of a chunk, from how many sampled words have occurred
 * before in it, and from the entropy of the others' bytes.
 */
final class Repeats {
  private static final int HASH_BITS = 13;

  /** What zstd writes for a match's length and distance. */
  private static final double MATCH_BYTES = 2.5;

  /** The quick search finds matches late, and fewer of them. */
  private static final double QUICK_OVERHEAD = 1.5;

  private static final double FRAME_BYTES = 16;

  private final Words words;
  private final Entropy entropy = new Entropy();
  private final long[] literals = new long[Entropy.MAX_SAMPLES];

  /** The latest word with each hash. What earlier chunks left here fails the comparison. */
  private final char[] latest = new char[1 << HASH_BITS];

  Repeats(Words words) {
    this.words = words;
  }

  /** The plans for zstd's two settings, the thorough one first. */
  List<Plan> plans(int size) {
    long[] values = words.values();
    int count = Sample.count(words);
    int fresh = 0;
    int matches = 0;
    int lone = 0;
    int known = 0;
    for (int i = 0; i < count; i++) {
      int at = Sample.position(i, count, words.count());
      remember(values, known, at, latest);
      known = at;
      int earlier = latest[hash(values[at])];
      if (earlier >= at || values[earlier] != values[at]) {
        literals[fresh++] = values[at] >>> (i % Long.BYTES * Byte.SIZE);
      } else if (!continuesMatch(values, earlier, at)) {
        matches++;
        lone += at + 1 < words.count() && values[earlier + 1] == values[at + 1] ? 0 : 1;
      }
    }
    // zstd takes longer steps where it finds little, and then misses matches of one word.
    double missed = lone * Math.min(1, 2.0 * fresh / count);
    double literalShare = (fresh + missed) / count;
    double overhead = (matches - missed) * MATCH_BYTES / Long.BYTES / count + FRAME_BYTES / size;
    double bitsShare = fresh < Sample.MIN_COUNT / 2 ? 1 : entropy.ofByte(literals, fresh, 0);
    return List.of(
        new Plan.Whole(false, literalShare * bitsShare + overhead),
        new Plan.Whole(true, literalShare + QUICK_OVERHEAD * overhead));
  }

  private static boolean continuesMatch(long[] values, int earlier, int at) {
    return earlier == at - 1 || (earlier > 0 && values[earlier - 1] == values[at - 1]);
  }

  private static void remember(long[] values, int start, int end, char[] latest) {
    for (int i = start; i < end; i++) {
      // The mask spares a range check.
      latest[hash(values[i]) & (latest.length - 1)] = (char) i;
    }
  }

  private static int hash(long word) {
    return (int) ((word * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - HASH_BITS));
  }
}
