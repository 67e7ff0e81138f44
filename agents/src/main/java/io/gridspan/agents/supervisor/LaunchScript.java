package io.gridspan.agents.supervisor;

import io.gridspan.agents.host.Script;
import io.gridspan.agents.sandbox.Bubblewrap;
import io.gridspan.agents.sandbox.Enclosure;
import io.gridspan.agents.sandbox.Unconfined;
import io.gridspan.agents.slurm.Slurm;
import io.gridspan.core.agent.SiteSettings;
import io.gridspan.core.agent.Task;
import io.gridspan.core.job.Mpi;
import io.gridspan.core.job.Words;
import io.gridspan.gateway.launch.LaunchCommand;
import io.gridspan.gateway.launch.Nodes;
import io.gridspan.gateway.library.Library;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The script that starts a part's launcher, wherever that is to run. */
final class LaunchScript {
  private LaunchScript() {}

  /**
   * @param library as the ranks see it
   * @param nodeFolder private, and on the supervisor's node
   */
  static Script of(Part part, Prepared prepared, Library library, Path nodeFolder)
      throws InterruptedException {
    Enclosure enclosure = prepared.enclosure();
    Task.Work work = part.task().work();
    // A batch script runs the set-up lines itself, on a node whose limits may differ.
    Script script = part.newScript(enclosure, part.usesSlurm() ? "" : prepared.site().limits());
    List<String> launcher =
        new Slurm(prepared.site()).withMpiOption(prepared.launcher(), prepared.mpi());
    if (prepared.mpi() == Mpi.OPENMPI) {
      Map<String, String> given = new HashMap<>(enclosure.environment());
      given.putAll(work.environment());
      Map<String, String> defaults = new HashMap<>(given);
      boolean ownTmp = part.usesSlurm() || enclosure instanceof Bubblewrap;
      LaunchCommand.configureOpenMpi(
          defaults, ownTmp ? Optional.empty() : Optional.of(nodeFolder), !part.usesSlurm());
      defaults.keySet().removeAll(given.keySet());
      script.export(defaults);
      // Under Slurm, Open MPI's daemons get the whole environment from srun.
      if (!part.usesSlurm() && mayUseOtherNodes(part, prepared)) {
        launcher = LaunchCommand.withForwarding(launcher, given);
      }
    }
    Path jobFile = enclosure.place(part.run()).resolve(part.folder().jobFile().getFileName());
    boolean hasInput = part.task().hasRankZero() && !work.stdin().isEmpty();
    String input = hasInput ? "./" + work.stdin() : "/dev/null";
    List<String> words =
        LaunchCommand.words(launcher, library.keeper(), jobFile, prepared.program());
    return script.code("exec " + Words.join(words) + " <" + Script.quote(input));
  }

  /** If not, the gateway opens no TCP port for ranks. */
  static boolean mayUseOtherNodes(Part part, Prepared prepared) {
    SiteSettings settings = part.task().settings();
    return part.usesSlurm()
        || (prepared.enclosure() instanceof Unconfined
            && (!(settings.launcher() + settings.rankInterface() + settings.rankPorts()).isEmpty()
                || Nodes.namesOthers(prepared.site().variables())));
  }
}
