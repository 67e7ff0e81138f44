package io.gridspan.agents.site;

import io.gridspan.agents.host.JobFolders;
import io.gridspan.agents.host.Processes;
import io.gridspan.agents.host.SiteEnvironment;
import io.gridspan.agents.slurm.BatchJob;
import io.gridspan.agents.slurm.BatchRequest;
import io.gridspan.agents.slurm.Slurm;
import io.gridspan.agents.spool.Assignment;
import io.gridspan.agents.spool.PartFolder;
import io.gridspan.core.agent.Task;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;

/** Ends what a part has left when its supervisor is gone. */
final class Remains {
  private Remains() {}

  /** Without its job file, a batch job that Slurm cannot be told to cancel runs no rank. */
  static void end(PartFolder folder, Consumer<String> log)
      throws IOException, InterruptedException {
    Files.deleteIfExists(folder.jobFile());
    Optional<Task> task = folder.assignment().read().map(Assignment::task);
    if (task.isPresent() && Files.exists(folder.batch())) {
      try {
        Slurm slurm =
            new Slurm(
                SiteEnvironment.after(task.get().settings().setup(), SiteEnvironment.inherited()));
        BatchJob.cancel(slurm, BatchRequest.jobName(task.get().job(), folder.id()), folder.batch());
      } catch (IOException e) {
        log.accept(
            "cannot cancel the batch job of job " + task.get().job() + ": " + e.getMessage());
      }
    }
    Processes.killAllOf(folder.id());
  }

  static void removeFiles(PartFolder folder) throws IOException, InterruptedException {
    if (Files.isSymbolicLink(folder.nodeFolderLink())) {
      Path nodeFolder = Files.readSymbolicLink(folder.nodeFolderLink());
      if (nodeFolder.getFileName().toString().startsWith("gridspan-")) {
        JobFolders.remove(nodeFolder);
      }
    }
    // First, so that a folder that is half removed never passes for a part that has yet to run.
    Files.deleteIfExists(folder.claim());
    JobFolders.remove(folder.path());
  }
}
