package io.gridspan.portal.traces;

import io.gridspan.core.api.TraceView;
import jakarta.persistence.Embeddable;

/** As {@link TraceView.Execution}, with one site on each line. */
@Embeddable
record ExecutionLayer(
    String format,
    String creator,
    int ranks,
    int locations,
    double seconds,
    long calls,
    long messages,
    long messageBytes,
    double mpiShare,
    int regions,
    String topRegion,
    String sites) {

  TraceView.Execution view() {
    return new TraceView.Execution(
        format,
        creator,
        ranks,
        locations,
        seconds,
        calls,
        messages,
        messageBytes,
        mpiShare,
        regions,
        topRegion,
        sites.lines().toList());
  }
}
