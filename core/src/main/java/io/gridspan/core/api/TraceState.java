package io.gridspan.core.api;

/** How far the portal has got with a trace. Only one that is READY has figures. */
public enum TraceState {
  QUEUED,
  /** It is being fetched, cut or read. */
  INDEXING,
  READY,
  FAILED;

  public boolean isFinal() {
    return this == READY || this == FAILED;
  }
}
