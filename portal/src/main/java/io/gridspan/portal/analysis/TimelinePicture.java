package io.gridspan.portal.analysis;

import io.gridspan.core.Texts;
import io.gridspan.core.trace.index.Picture;
import io.gridspan.core.trace.index.TraceIndex;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Picture} with the regions that it shows, and without the rows that have no call.
 *
 * @param next the first timeline that was asked for and is not drawn; absent if all are
 */
record TimelinePicture(
    double from,
    double to,
    int pixels,
    List<Picture.Row> rows,
    List<Picture.Arrow> arrows,
    boolean hasAllArrows,
    List<RegionView> regions,
    @Nullable Integer next) {

  private static final int DEFAULT_PIXELS = 1000;
  private static final int DEFAULT_COUNT = 100;

  /** More than the highest screen has room for. */
  private static final int MAX_LANES = 512;

  /**
   * What is wanted; by default the whole time of the first timelines.
   *
   * @param flat for one lane a timeline, which has the innermost calls
   */
  record Frame(
      @Nullable Double from,
      @Nullable Double to,
      @Nullable Integer pixels,
      @Nullable Integer first,
      @Nullable Integer count,
      @Nullable Boolean flat) {}

  static TimelinePicture of(TraceIndex index, Frame frame) {
    double from = Objects.requireNonNullElse(frame.from(), 0.0);
    double length = Math.max(index.summary().seconds(), index.definitions().seconds(1));
    double to = Objects.requireNonNullElse(frame.to(), length);
    int pixels = Objects.requireNonNullElse(frame.pixels(), DEFAULT_PIXELS);
    int timeline = Objects.requireNonNullElse(frame.first(), 0);
    int count = Objects.requireNonNullElse(frame.count(), DEFAULT_COUNT);
    Texts.require(count > 0, "the count of timelines must be 1 or more");
    int end = (int) Math.min((long) timeline + count, index.definitions().timelines().size());
    boolean isFlat = Objects.equals(frame.flat(), true);

    List<Picture.Row> rows = new ArrayList<>();
    Set<Picture.Arrow> arrows = new LinkedHashSet<>();
    boolean hasAllArrows = true;
    int lanes = 0;
    do {
      Picture part = index.draw(from, to, pixels, timeline, end - timeline, isFlat);
      for (Picture.Row row : part.rows()) {
        if (!row.lanes().isEmpty()) {
          rows.add(row);
          lanes += row.lanes().size();
        }
      }
      arrows.addAll(part.arrows());
      hasAllArrows &= part.hasAllArrows() && arrows.size() <= Picture.MAX_ARROWS;
      timeline += part.rows().size();
    } while (timeline < end && lanes < MAX_LANES);
    return new TimelinePicture(
        from,
        to,
        pixels,
        rows,
        hasAllArrows ? List.copyOf(arrows) : List.of(),
        hasAllArrows,
        regions(rows).stream().mapToObj(region -> RegionView.of(index, region)).toList(),
        timeline < end ? timeline : null);
  }

  private static BitSet regions(List<Picture.Row> rows) {
    BitSet regions = new BitSet();
    for (Picture.Row row : rows) {
      for (int[] boxes : row.lanes()) {
        for (int box = 0; box < boxes.length; box += 3) {
          regions.set(boxes[box + 2]);
        }
      }
    }
    return regions;
  }
}
