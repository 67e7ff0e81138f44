package io.gridspan.agents.supervisor;

import io.gridspan.core.agent.Report;

/** The part has ended before its launcher was started. */
final class EndedEarly extends Exception {
  private final transient Report.Ending ending;

  EndedEarly(Report.Ending ending) {
    super(ending.message());
    this.ending = ending;
  }

  Report.Ending ending() {
    return ending;
  }
}
