package io.gridspan.gateway.launch;

import io.gridspan.core.job.Mpi;
import io.gridspan.core.job.Words;
import io.gridspan.gateway.library.Library;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Builds the process that starts one site's ranks. */
final class LaunchCommand {
  private static final Pattern VARIABLE_NAME = Pattern.compile("[A-Za-z_]\\w*");

  /** What belongs to this node or its batch system, and what Open MPI passes on by itself. */
  private static final Pattern NOT_FORWARDED =
      Pattern.compile("_|HOSTNAME|(OMPI|PMIX?|PRTE|SLURMD?|PBS|SSH)_.*");

  private LaunchCommand() {}

  static ProcessBuilder build(
      RunRequest request, SitePlan plan, Library library, SiteFiles files, boolean otherNodes) {
    Map<String, String> environment = new HashMap<>(request.environment());
    List<String> words = new ArrayList<>(plan.launcher());
    if (plan.mpi() == Mpi.OPENMPI) {
      configureOpenMpi(environment, request, files);
      if (otherNodes && isMpiexec(words.get(0))) {
        words.addAll(1, forwardingOptions(request.environment()));
      }
    }
    words.add(library.keeper().toString());
    words.add(files.jobFile().toString());
    // A lone colon would tell mpiexec that another program follows.
    words.addAll(
        plan.program().contains(":")
            ? List.of("/bin/sh", "-c", "exec " + Words.join(plan.program()))
            : plan.program());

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

  /** Variables and not options, so that the user's own settings and options both win. */
  private static void configureOpenMpi(
      Map<String, String> environment, RunRequest request, SiteFiles files) {
    environment.putIfAbsent("OMPI_ALLOW_RUN_AS_ROOT", "1");
    environment.putIfAbsent("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
    // Launchers that share a session directory race to create and remove it.
    for (String prefix : List.of("OMPI_MCA_orte_", "PRTE_MCA_prte_")) {
      if (!environment.containsKey(prefix + "local_tmpdir_base")
          && !environment.containsKey(prefix + "remote_tmpdir_base")) {
        environment.putIfAbsent(prefix + "tmpdir_base", files.folder().toString());
      }
    }
    // The keepers end the ranks, so the launcher need not pause between its signals.
    environment.putIfAbsent("OMPI_MCA_odls_base_sigkill_timeout", "0");
    if (request.only().isEmpty() || !Nodes.inAllocation(environment)) {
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
