package io.gridspan.gateway.launch;

import io.gridspan.core.job.Mpi;
import io.gridspan.core.job.Site;
import io.gridspan.gateway.library.Library;
import io.gridspan.gateway.library.LibraryCache;
import io.gridspan.gateway.library.ProgramCache;
import io.gridspan.gateway.rank.RankCredentials;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The compiler and the launcher that a job would use at one site, to try them out by themselves.
 */
public final class SiteTrial implements AutoCloseable {
  private final RunRequest request;
  private final boolean otherNodes;
  private final SitePlan plan;
  private final SiteFiles files;

  /** The request's program decides the MPI only if it links one. */
  public SiteTrial(RunRequest request, Site site) throws LaunchException {
    this.request = request;
    otherNodes = Nodes.mayBeSeveral(request, site);
    plan = SitePlan.of(request, site, otherNodes);
    files = SiteFiles.create(request.environment(), new RankCredentials());
  }

  public List<String> compiler() {
    return plan.mpicc();
  }

  public List<String> launcher() {
    return plan.launcher();
  }

  /** Has libgridspan and a program of gridspan's own in the cache, and returns the program. */
  public Path compile(String name, Map<String, String> sources) throws IOException {
    Library library = new LibraryCache(files.cache()).obtain(plan.mpicc(), request.environment());
    return new ProgramCache(library, plan.mpicc(), request.environment()).obtain(name, sources);
  }

  /** Starts the site's ranks as plain MPI does, with neither keepers nor a gateway. */
  public ProcessBuilder withoutGridspan(List<String> program) {
    ProcessBuilder builder = new ProcessBuilder().directory(request.directory().toFile());
    Map<String, String> environment = builder.environment();
    environment.clear();
    environment.putAll(request.environment());
    List<String> words = new ArrayList<>(plan.launcher());
    if (plan.mpi() == Mpi.OPENMPI) {
      boolean sharedCores = request.only().isEmpty() || !Nodes.inAllocation(environment);
      LaunchCommand.configureOpenMpi(environment, Optional.of(files.folder()), sharedCores);
      words = otherNodes ? LaunchCommand.withForwarding(words, request.environment()) : words;
    }
    builder.command().addAll(words);
    builder.command().addAll(program);
    return builder.redirectInput(new File("/dev/null"));
  }

  @Override
  public void close() {
    files.delete();
  }
}
