package io.gridspan.gateway.compress;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Finds the ways to compress a chunk, for a small part of the time that compressing takes. */
final class Survey {
  /** A sample needs so many words. */
  static final int MIN_CHUNK_BYTES = Sample.MIN_COUNT * Long.BYTES;

  /**
   * Bytes without a type may be text, in which zstd finds short matches that {@link Repeats} does
   * not see. So their planes must look this much better.
   */
  private static final double UNTYPED_MARGIN = 0.9;

  /** Structures, files and packed buffers have no type, but mostly hold numbers all the same. */
  private static final int[] UNTYPED_WIDTHS = {8, 4, 1};

  private final Words words;
  private final LayoutSearch layouts;
  private final Repeats repeats;

  Survey(Words words) {
    this.words = words;
    this.layouts = new LayoutSearch(words);
    this.repeats = new Repeats(words);
  }

  List<Plan> plans(ByteBuffer chunk, int element) {
    int size = chunk.limit();
    words.load(chunk);
    List<Plan> plans = new ArrayList<>(repeats.plans(size));
    Plan whole = plans.get(0);
    if (whole.kept() <= Plan.NOTHING_LEFT) {
      return List.of(whole);
    }
    int width = width(element);
    for (int tried : width == 1 ? UNTYPED_WIDTHS : new int[] {width}) {
      for (Plan shuffled : layouts.best(tried, size)) {
        if (width > 1 || shuffled.kept() < UNTYPED_MARGIN * whole.kept()) {
          plans.add(shuffled);
        }
      }
    }
    return plans;
  }

  /** By the rank protocol's element tag. */
  private static int width(int element) {
    return switch (element) {
      case 2 -> 2;
      case 3, 5 -> 4;
      case 4, 6 -> 8;
      default -> 1;
    };
  }
}
