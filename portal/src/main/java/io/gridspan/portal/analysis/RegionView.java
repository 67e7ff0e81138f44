package io.gridspan.portal.analysis;

import io.gridspan.core.trace.Region;
import io.gridspan.core.trace.index.TraceIndex;
import io.gridspan.portal.common.Excerpts;

/**
 * A region as the views name it.
 *
 * @param id its place among the trace's regions
 * @param name cut short if it is very long; the profile's CSV has all of it
 */
public record RegionView(int id, String name, boolean mpi) {
  private static final int MAX_NAME_CHARS = 1000;

  static RegionView of(TraceIndex index, int id) {
    Region region = index.definitions().regions().get(id);
    return new RegionView(id, shorten(region.name()), region.isMpi());
  }

  static String shorten(String name) {
    return Excerpts.start(name, MAX_NAME_CHARS);
  }
}
