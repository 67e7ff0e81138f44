package io.gridspan.portal.analysis;

import io.gridspan.core.trace.Region;
import io.gridspan.core.trace.index.TraceIndex;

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
    return shorten(name, MAX_NAME_CHARS);
  }

  static String shorten(String name, int maxChars) {
    if (name.length() <= maxChars) {
      return name;
    }
    boolean splitsPair = Character.isLowSurrogate(name.charAt(maxChars));
    return name.substring(0, maxChars - (splitsPair ? 1 : 0)) + "…";
  }
}
