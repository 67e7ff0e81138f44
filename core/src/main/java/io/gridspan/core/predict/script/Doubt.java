package io.gridspan.core.predict.script;

import java.util.Locale;

/** Something in a trace that the replay cannot do as gridspan would. */
public enum Doubt {
  ONE_SIDED("One-sided calls keep their recorded time, and will take longer across sites"),
  FILE("MPI-IO calls keep their recorded time, and will take longer away from the file's site"),
  UNMATCHED_SEND("Nobody waits for sends whose receive is not in the trace, so expect more time"),
  UNMATCHED_RECEIVE("Receives whose send is not in the trace keep their recorded time"),
  UNKNOWN_COLLECTIVE("Collective calls whose other ranks are unknown keep their recorded time"),
  NEIGHBOURS("Neighbourhood collectives count as all-to-all, as a trace names no neighbours"),
  UNEVEN_ALLTOALL("All-to-alls with blocks of many sizes are estimated from each rank's totals"),
  THREADS("Ranks that call MPI from several threads make those calls in the recorded order"),
  OUT_OF_ORDER("Waits that could never end were skipped, so the trace does not fit together");

  private final String text;

  Doubt(String text) {
    this.text = text;
  }

  public String note(long count) {
    return String.format(Locale.ROOT, "%s (%,d).", text, count);
  }
}
