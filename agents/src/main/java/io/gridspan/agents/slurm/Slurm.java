package io.gridspan.agents.slurm;

import io.gridspan.agents.host.Finished;
import io.gridspan.agents.host.SiteEnvironment;
import io.gridspan.core.agent.Machine;
import io.gridspan.core.job.Mpi;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Slurm's commands, as the site's set-up lines leave them. */
public final class Slurm {
  private static final Duration LIMIT = Duration.ofSeconds(60);

  /** A user's preferences for these commands would hide jobs, or make scancel ask. */
  private static final Pattern PREFERENCES =
      Pattern.compile("(SQUEUE|SCANCEL|SINFO)_.*|SBATCH_(WAIT|ARRAY_INX)");

  private static final Pattern DEFAULT_MPI =
      Pattern.compile("(?m)^MpiDefault\\s*=\\s*(?!none|\\(null\\))\\S");

  private final SiteEnvironment site;
  private final Map<String, String> environment;

  public Slurm(SiteEnvironment site) {
    this.site = site;
    environment = new HashMap<>(site.variables());
    environment.keySet().removeIf(name -> PREFERENCES.matcher(name).matches());
  }

  /** Whether this machine is set up to reach a Slurm. Without that its commands search the DNS. */
  public boolean isConfigured() {
    return site.path().find("sinfo").isPresent()
        && (environment.containsKey("SLURM_CONF")
            || Stream.of("/etc/slurm/slurm.conf", "/run/slurm/conf/slurm.conf")
                .anyMatch(file -> Files.exists(Path.of(file))));
  }

  public List<Machine.Partition> partitions() throws IOException, InterruptedException {
    return Partitions.parse(ask(List.of("sinfo", "--noheader", "--format=" + Partitions.FORMAT)));
  }

  /** Empty if Slurm does not answer. */
  public List<Machine.Partition> partitionsIfKnown() throws InterruptedException {
    try {
      return partitions();
    } catch (IOException e) {
      return List.of();
    }
  }

  /** Tells a bare srun how to join its tasks, which would otherwise each be a world of one rank. */
  public List<String> withMpiOption(List<String> launcher, Mpi mpi) throws InterruptedException {
    if (!Path.of(launcher.get(0)).endsWith("srun")
        || launcher.stream().anyMatch(word -> word.startsWith("--mpi"))
        || hasDefaultMpi()) {
      return launcher;
    }
    List<String> words = new ArrayList<>(launcher);
    words.add(1, mpi == Mpi.MPICH ? "--mpi=pmi2" : "--mpi=pmix");
    return words;
  }

  public Submission submit(List<String> arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of("sbatch"));
    command.addAll(arguments);
    return Submission.of(Finished.run(command, environment, LIMIT));
  }

  /** By name, which also reaches a job whose id never came back. The cluster may be empty. */
  public void cancel(String jobName, String cluster) throws IOException, InterruptedException {
    ask(forOwnJobs(cluster, "scancel", "--name=" + jobName));
  }

  /** Every job of this account that Slurm still remembers. */
  String listJobs(String cluster) throws IOException, InterruptedException {
    return ask(
        forOwnJobs(
            cluster,
            "squeue",
            "--noheader",
            "--all",
            "--states=all",
            "--format=" + QueueEntry.FORMAT));
  }

  /** Equal for two that reach the same Slurm. */
  String identity() {
    return site.path().find("squeue")
        + " "
        + environment.get("SLURM_CONF")
        + " "
        + environment.get("SLURM_CLUSTERS");
  }

  private boolean hasDefaultMpi() throws InterruptedException {
    try {
      return environment.containsKey("SLURM_MPI_TYPE")
          || DEFAULT_MPI.matcher(ask(List.of("scontrol", "show", "config"))).find();
    } catch (IOException unknown) {
      return false;
    }
  }

  private static List<String> forOwnJobs(String cluster, String... words) throws IOException {
    List<String> command = new ArrayList<>(List.of(words));
    command.add("--user=" + Files.getAttribute(Path.of("/proc/self"), "unix:uid"));
    if (!cluster.isEmpty()) {
      command.add("--clusters=" + cluster);
    }
    return command;
  }

  private String ask(List<String> command) throws IOException, InterruptedException {
    Finished answer = Finished.run(command, environment, LIMIT);
    if (answer.status() != 0) {
      throw new IOException(command.get(0) + " failed: " + answer.complaint());
    }
    return answer.out();
  }
}
