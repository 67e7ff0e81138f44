package io.gridspan.portal.analysis;

import io.gridspan.core.Texts;
import io.gridspan.core.trace.index.MachineEvent;
import io.gridspan.core.trace.index.TraceIndex;
import io.gridspan.portal.common.Refusal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Names one machine-wide event of a trace.
 *
 * @param number its place among those that the region has for this K, from 0
 */
record EventKey(@Nullable Integer region, @Nullable Integer k, @Nullable Long number) {
  int kOrDefault() {
    return Objects.requireNonNullElse(k, MachineEvent.DEFAULT_K);
  }

  MachineEvent findIn(TraceIndex index) {
    if (region == null || number == null) {
      throw Refusal.invalid("an event needs its region and its number");
    }
    Texts.require(number >= 0, "events are numbered from 0");
    MachineEvent.Page page = index.machineEvents(region, kOrDefault(), number, 1);
    Texts.require(
        !page.events().isEmpty(),
        "there is no event %d; with K = %d the region has %d, numbered from 0"
            .formatted(number, kOrDefault(), page.total()));
    return page.events().get(0);
  }
}
