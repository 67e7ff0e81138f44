package io.gridspan.gateway.launch;

import io.gridspan.core.job.Mpi;
import io.gridspan.core.job.Words;
import io.gridspan.gateway.library.Library;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Builds the process that starts one site's ranks. */
public final class LaunchCommand {
  private static final Pattern VARIABLE_NAME = Pattern.compile("[A-Za-z_]\\w*");

  /** What belongs to this node or its batch system, and what Open MPI passes on by itself. */
  private static final Pattern NOT_FORWARDED =
      Pattern.compile("_|HOSTNAME|(OMPI|PMIX?|PRTE|SLURMD?|PBS|SSH)_.*");

  private LaunchCommand() {}

  static ProcessBuilder build(
      RunRequest request, SitePlan plan, Library library, SiteFiles files, boolean otherNodes) {
    Map<String, String> environment = new HashMap<>(request.environment());
    List<String> launcher = plan.launcher();
    if (plan.mpi() == Mpi.OPENMPI) {
      boolean sharedCores = request.only().isEmpty() || !Nodes.inAllocation(environment);
      configureOpenMpi(environment, Optional.of(files.folder()), sharedCores);
      launcher = otherNodes ? withForwarding(launcher, request.environment()) : launcher;
    }
    List<String> words = words(launcher, library.keeper(), files.jobFile(), plan.program());
    ProcessBuilder builder = new ProcessBuilder(words).directory(request.directory().toFile());
    // Values that are left alone keep their bytes, even those that are not valid text.
    Map<String, String> inherited = builder.environment();
    inherited.keySet().retainAll(environment.keySet());
    environment
        .entrySet()
        .removeIf(entry -> entry.getValue().equals(System.getenv(entry.getKey())));
    inherited.putAll(environment);
    return builder;
  }

  /** The launcher with further arguments and the number of ranks. */
  public static List<String> withRanks(List<String> launcher, List<String> more, int ranks) {
    List<String> words = new ArrayList<>(launcher);
    words.addAll(more);
    if (words.stream().noneMatch(word -> word.contains("{ranks}"))) {
      words.addAll(List.of("-n", "{ranks}"));
    }
    words.replaceAll(word -> word.replace("{ranks}", Integer.toString(ranks)));
    return words;
  }

  /** The whole command line. */
  public static List<String> words(
      List<String> launcher, Path keeper, Path jobFile, List<String> program) {
    List<String> words = new ArrayList<>(launcher);
    words.add(keeper.toString());
    words.add(jobFile.toString());
    // A lone colon would tell mpiexec that another program follows.
    words.addAll(
        program.contains(":") ? List.of("/bin/sh", "-c", "exec " + Words.join(program)) : program);
    return words;
  }

  /** Makes Open MPI's mpiexec pass the variables on to other nodes. */
  public static List<String> withForwarding(List<String> launcher, Map<String, String> variables) {
    List<String> words = new ArrayList<>(launcher);
    if (isMpiexec(words.get(0))) {
      words.addAll(1, forwardingOptions(variables));
    }
    return words;
  }

  /** Variables and not options, so that the user's own settings and options both win. */
  public static void configureOpenMpi(
      Map<String, String> environment, Optional<Path> sessionFolder, boolean sharedCores) {
    environment.putIfAbsent("OMPI_ALLOW_RUN_AS_ROOT", "1");
    environment.putIfAbsent("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
    // Launchers that share a session directory race to create and remove it.
    for (String prefix : List.of("OMPI_MCA_orte_", "PRTE_MCA_prte_")) {
      if (sessionFolder.isPresent()
          && !environment.containsKey(prefix + "local_tmpdir_base")
          && !environment.containsKey(prefix + "remote_tmpdir_base")) {
        environment.putIfAbsent(prefix + "tmpdir_base", sessionFolder.get().toString());
      }
    }
    // The keepers end the ranks, so the launcher need not pause between its signals.
    environment.putIfAbsent("OMPI_MCA_odls_base_sigkill_timeout", "0");
    if (sharedCores) {
      // Other sites may share these cores, and each launcher would bind its ranks to the first.
      environment.putIfAbsent("OMPI_MCA_rmaps_base_oversubscribe", "1");
      environment.putIfAbsent("OMPI_MCA_hwloc_base_binding_policy", "none");
      environment.putIfAbsent("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe");
      environment.putIfAbsent("PRTE_MCA_hwloc_default_binding_policy", "none");
    }
  }

  private static boolean isMpiexec(String launcher) {
    String name = launcher.substring(launcher.lastIndexOf('/') + 1);
    return name.startsWith("mpiexec") || name.startsWith("mpirun") || name.equals("orterun");
  }

  /** Only the names go on the command line, never the values. */
  private static List<String> forwardingOptions(Map<String, String> environment) {
    List<String> options = new ArrayList<>();
    if (environment.containsKey("OMPI_MCA_mca_base_env_list")) {
      return options; // The user's own list, with which Open MPI refuses -x.
    }
    for (String name : new TreeSet<>(environment.keySet())) {
      if (VARIABLE_NAME.matcher(name).matches() && !NOT_FORWARDED.matcher(name).matches()) {
        options.add("-x");
        options.add(name);
      }
    }
    return options;
  }
}
