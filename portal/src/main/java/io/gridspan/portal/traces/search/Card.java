package io.gridspan.portal.traces.search;

/**
 * What the search knows of a trace. The figures of one that is not READY are NaN.
 *
 * @param values those of its terms, side by side in memory for the pass that counts them
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Card(
    long id,
    long owner,
    boolean isPublic,
    String foldedName,
    double ranks,
    double seconds,
    double mpiPercent,
    long bytes,
    long regionSet,
    Term[] terms,
    int[] values) {

  /**
   * A value in a list, as a trace spells it.
   *
   * @param value the same for all its spellings, and counted from 0
   */
  record Term(String facet, String text, int value) {}

  boolean has(int value) {
    for (int own : values) {
      if (own == value) {
        return true;
      }
    }
    return false;
  }
}
