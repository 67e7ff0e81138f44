package io.gridspan.agents.supervisor;

import io.gridspan.agents.host.Processes;
import io.gridspan.agents.host.Script;
import io.gridspan.agents.sandbox.Enclosure;
import io.gridspan.agents.sandbox.Mount;
import io.gridspan.agents.spool.Assignment;
import io.gridspan.agents.spool.PartFolder;
import io.gridspan.agents.spool.Spool;
import io.gridspan.core.agent.SiteSettings;
import io.gridspan.core.agent.Task;
import io.gridspan.core.job.Placement;
import io.gridspan.core.job.Sites;
import java.util.Map;

/** One part, and the supervisor's ways to hear about it and to tell of it. */
record Part(PartFolder folder, Assignment assignment, Spool spool, Reporter reporter, Watch watch) {
  Task task() {
    return assignment.task();
  }

  boolean usesSlurm() {
    return task().settings().scheduler() == SiteSettings.Scheduler.SLURM;
  }

  Sites sites() {
    return placement().sites();
  }

  Placement placement() {
    return task().placement();
  }

  int index() {
    return sites().indexOf(task().site());
  }

  int ranks() {
    return sites().get(index()).ranks();
  }

  Mount work() {
    return Mount.work(folder.work());
  }

  Mount run() {
    return Mount.readOnly(folder.run(), "run");
  }

  /**
   * The start of a script for the job's folder. The job's variables take effect only there, inside
   * the sandbox: outside it, LD_PRELOAD or PATH would let the job choose what runs.
   */
  Script newScript(Enclosure enclosure, String limits) {
    return new Script()
        .code(limits)
        .enter(enclosure.place(work()))
        .export(task().work().environment())
        .export(
            Map.of(
                "GRIDSPAN_JOB",
                Long.toString(task().job()),
                "GRIDSPAN_SITE",
                task().site(),
                Processes.PART_VARIABLE,
                folder.id()))
        .export(task().visit() == null ? Map.of() : Map.of("GRIDSPAN_MACHINE", "1"));
  }
}
