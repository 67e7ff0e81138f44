package io.gridspan.core.predict.script;

/** When a send is complete. */
public enum SendMode {
  /** At once. */
  BUFFERED,
  /** At once inside a site, and across sites when credit lets it go. */
  STANDARD,
  /** The same, but inside a site only when its receive is posted. */
  RENDEZVOUS,
  /** When its sender has heard that its receive is posted. */
  SYNCHRONOUS,
  /** At once, and the trace has no receive for it. */
  UNMATCHED
}
