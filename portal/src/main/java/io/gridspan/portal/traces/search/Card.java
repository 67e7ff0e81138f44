package io.gridspan.portal.traces.search;

/** What the search knows of a trace. The figures of one that is not READY are NaN. */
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
    Term[] terms) {

  /**
   * A value in a list, as a trace spells it.
   *
   * @param value the same for all its spellings, and counted from 0
   */
  record Term(String facet, String text, int value) {}

  boolean has(int value) {
    for (Term term : terms) {
      if (term.value() == value) {
        return true;
      }
    }
    return false;
  }
}
