package io.gridspan.agents.supervisor;

import io.gridspan.agents.spool.Endings;
import io.gridspan.agents.spool.JsonFile;
import io.gridspan.agents.spool.PartFolder;
import io.gridspan.core.agent.PartState;
import io.gridspan.core.agent.Report;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Keeps the part's report on the disk, for the agent to forward. */
final class Reporter {
  private final JsonFile<Report> file;
  private Optional<Report> last = Optional.empty();

  Reporter(PartFolder folder) {
    file = folder.report();
  }

  void onBuilding(String detail) {
    publish(new Report(PartState.BUILDING, detail, "", 0, List.of(), null));
  }

  void publish(Report report) {
    try {
      if (!last.equals(Optional.of(report))) {
        file.write(report);
        last = Optional.of(report);
      }
    } catch (IOException e) {
      // A disk that is full for a moment must not end a job. The next report says all again.
    }
  }

  void end(Report.Ending ending) throws IOException {
    file.writeDurably(Endings.collecting(last, ending));
  }
}
