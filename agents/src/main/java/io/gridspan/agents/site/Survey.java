package io.gridspan.agents.site;

import io.gridspan.agents.build.Toolchain;
import io.gridspan.agents.host.Background;
import io.gridspan.agents.host.Clip;
import io.gridspan.agents.host.Finished;
import io.gridspan.agents.host.SiteEnvironment;
import io.gridspan.agents.sandbox.Bubblewrap;
import io.gridspan.agents.sandbox.View;
import io.gridspan.agents.slurm.Slurm;
import io.gridspan.core.Version;
import io.gridspan.core.agent.Machine;
import io.gridspan.core.agent.Poll;
import io.gridspan.core.agent.SiteSettings;
import io.gridspan.core.job.Mpi;
import io.gridspan.gateway.launch.LaunchException;
import io.gridspan.gateway.launch.Nodes;
import io.gridspan.gateway.library.Library;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds out what the site has, again when its settings change and from time to time. */
final class Survey {
  private static final Duration LIFETIME = Duration.ofMinutes(2);

  /** A survey that is this quick goes into the next poll, and a slower one into a later. */
  private static final long PATIENCE_MS = 2000;

  private static final Pattern VERSION =
      Pattern.compile("(?:Open MPI|MPICH version|MPI Library) \\D{0,20}(\\d[\\w.]{0,30})");
  private static final Duration PROBE_LIMIT = Duration.ofSeconds(20);

  private final List<String> hidden;
  private final String cache;
  private final Set<List<String>> warmed = ConcurrentHashMap.newKeySet();
  private SiteSettings settings = SiteSettings.DEFAULT;
  private CompletableFuture<Machine> latest;
  private long surveyedNs = System.nanoTime();
  private Machine machine;

  Survey(List<String> hidden, String cache) throws InterruptedException {
    this.hidden = hidden;
    this.cache = cache;
    machine = look(settings, false);
    latest = CompletableFuture.completedFuture(machine);
    surveyedNs -= LIFETIME.toNanos();
  }

  void onSettings(SiteSettings current) throws InterruptedException {
    boolean changed = !current.equals(settings);
    if (changed || (latest.isDone() && System.nanoTime() - surveyedNs >= LIFETIME.toNanos())) {
      settings = current;
      surveyedNs = System.nanoTime();
      latest = Background.call("survey", () -> look(current, true));
      Background.isDoneWithin(latest, changed ? PATIENCE_MS : 0);
    }
  }

  Poll poll(String knownVersion) {
    machine = latest.exceptionally(failure -> machine).getNow(machine);
    return new Poll(
        knownVersion,
        machine,
        Load.average(),
        Load.memoryBytes("MemTotal") - Load.memoryBytes("MemAvailable"));
  }

  private Machine look(SiteSettings given, boolean compile) throws InterruptedException {
    List<String> problems = new ArrayList<>();
    Map<String, String> inherited = SiteEnvironment.inherited();
    SiteEnvironment site = new SiteEnvironment(inherited, inherited, "");
    try {
      site = SiteEnvironment.after(given.setup(), inherited);
    } catch (IOException e) {
      problems.add(String.valueOf(e.getMessage()));
    }
    List<Toolchain> toolchains = toolchains(site, given, problems);
    boolean slurm = given.scheduler() == SiteSettings.Scheduler.SLURM;
    String sandboxProblem = "";
    try {
      Bubblewrap sandbox = Bubblewrap.tryOut(site, new View(given.sandboxPaths(), hidden, site));
      for (Toolchain tools : toolchains) {
        if (!slurm && !given.unconfined() && !sandbox.shows(Path.of(tools.mpicc().get(0)))) {
          problems.add(
              "jobs cannot see "
                  + tools.mpicc().get(0)
                  + "; add its installation to the readable folders");
        }
      }
    } catch (IOException e) {
      sandboxProblem = Clip.start(String.valueOf(e.getMessage()), Machine.MAX_TEXT);
    }
    List<Machine.InstalledMpi> mpis = new ArrayList<>();
    for (Toolchain tools : toolchains) {
      mpis.add(new Machine.InstalledMpi(tools.family().id(), title(tools, site)));
    }
    if (compile && toolchains.stream().map(Toolchain::mpicc).filter(warmed::add).count() > 0) {
      Background.call("libraries", () -> compileLibraries(toolchains));
    }
    List<Machine.Partition> partitions = partitions(new Slurm(site), slurm, problems);
    return new Machine(
        Nodes.hostName(),
        Version.current(),
        Runtime.getRuntime().availableProcessors(),
        Load.memoryBytes("MemTotal"),
        mpis,
        sandboxProblem,
        partitions,
        Clip.start(String.join("\n", problems), Machine.MAX_TEXT));
  }

  /** The default one first. */
  private static List<Toolchain> toolchains(
      SiteEnvironment site, SiteSettings given, List<String> problems) {
    Map<Mpi, Toolchain> found = new LinkedHashMap<>();
    for (String wanted : List.of("", Mpi.OPENMPI.id(), Mpi.MPICH.id())) {
      try {
        Toolchain tools = new Toolchain(site, given, wanted, Optional.empty());
        found.putIfAbsent(tools.family(), tools);
        tools.launcher();
      } catch (LaunchException e) {
        if (wanted.isEmpty()) {
          problems.add(String.valueOf(e.getMessage()));
        }
      }
    }
    return List.copyOf(found.values());
  }

  private static String title(Toolchain tools, SiteEnvironment site) throws InterruptedException {
    List<String> command = new ArrayList<>(tools.mpicc());
    command.add(tools.family() == Mpi.OPENMPI ? "--showme:version" : "-v");
    try {
      Finished answer = Finished.run(command, site.variables(), PROBE_LIMIT);
      Matcher version = VERSION.matcher(answer.out() + answer.err());
      return version.find()
          ? tools.family().title() + " " + version.group(1)
          : tools.family().title();
    } catch (IOException e) {
      return tools.family().title();
    }
  }

  private static List<Machine.Partition> partitions(
      Slurm slurm, boolean needed, List<String> problems) throws InterruptedException {
    try {
      return needed || slurm.isConfigured() ? slurm.partitions() : List.of();
    } catch (IOException e) {
      if (needed) {
        problems.add(String.valueOf(e.getMessage()));
      }
      return List.of();
    }
  }

  /** So that the first job need not. A job that meets the same failure reports it. */
  private List<Library> compileLibraries(List<Toolchain> toolchains) throws IOException {
    List<Library> libraries = new ArrayList<>();
    for (Toolchain tools : toolchains) {
      libraries.add(tools.library(cache, false));
    }
    return libraries;
  }
}
