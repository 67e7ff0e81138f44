package io.gridspan.agents.build;

import io.gridspan.agents.host.SiteEnvironment;
import io.gridspan.core.agent.SiteSettings;
import io.gridspan.core.job.Language;
import io.gridspan.core.job.Mpi;
import io.gridspan.core.job.Words;
import io.gridspan.gateway.launch.LaunchException;
import io.gridspan.gateway.launch.LinkedMpi;
import io.gridspan.gateway.launch.MpiFinder;
import io.gridspan.gateway.launch.SearchPath;
import io.gridspan.gateway.library.Library;
import io.gridspan.gateway.library.LibraryCache;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The compilers and the launcher of one MPI at this site. None ever comes from a job's files. */
public final class Toolchain {
  private static final Map<Language, List<String>> WRAPPERS =
      Map.of(
          Language.C, List.of("mpicc"),
          Language.CXX, List.of("mpicxx", "mpic++", "mpiCC"),
          Language.FORTRAN, List.of("mpifort", "mpif90", "mpif77"));

  private final SiteSettings settings;
  private final Map<String, String> environment;
  private final SearchPath path;
  private final MpiFinder finder;
  private final Mpi family;
  private final List<String> mpicc;

  /**
   * Takes the MPI that the job names, else the program's, the site's, or the first on PATH.
   *
   * @param wanted an MPI's id, or empty
   */
  public Toolchain(
      SiteEnvironment site, SiteSettings settings, String wanted, Optional<LinkedMpi> linked)
      throws LaunchException {
    this.settings = settings;
    environment = site.variables();
    path = site.path();
    finder = new MpiFinder(path, site.variables());
    List<String> own = path.resolve(Words.split(settings.cc()), "site's C compiler");
    Optional<Mpi> ofOwn =
        own.isEmpty()
            ? Optional.empty()
            : Optional.of(named(settings.mpi()).orElseGet(() -> finder.familyOf(own)));
    family =
        named(wanted)
            .or(() -> linked.map(LinkedMpi::family))
            .or(() -> named(settings.mpi()))
            .or(() -> ofOwn)
            .or(finder::defaultFamily)
            .orElseThrow(() -> missing("an MPI"));
    if (linked.isPresent() && linked.get().family() != family) {
      throw new LaunchException(
          "the program is linked with %s, but the job asks for %s"
              .formatted(linked.get().family().title(), family.title()));
    }
    mpicc =
        isSitesOwn(ofOwn)
            ? own
            : List.of(
                finder
                    .compiler(family, linked.map(mpi -> mpi.limitedTo(path)))
                    .orElseThrow(() -> missing(family.title()))
                    .toString());
  }

  public Mpi family() {
    return family;
  }

  public List<String> mpicc() {
    return mpicc;
  }

  /** libgridspan for this MPI, compiled into the cache if it is not there yet. */
  public Library library(String cache, boolean recorded) throws IOException {
    return new LibraryCache(Path.of(cache)).obtain(mpicc, environment, recorded);
  }

  /** The names by which Makefiles call a language's compiler; the usual one first. */
  static List<String> wrapperNames(Language language) {
    return Objects.requireNonNull(WRAPPERS.get(language));
  }

  /** The site's own choice, or the wrapper beside mpicc. */
  public List<String> compiler(Language language) throws LaunchException {
    if (language == Language.C) {
      return mpicc;
    }
    String title = language.title();
    String own = language == Language.CXX ? settings.cxx() : settings.fc();
    if (!own.isEmpty() && settingsApply()) {
      return path.resolve(Words.split(own), "site's " + title + " compiler");
    }
    for (String name : wrapperNames(language)) {
      for (String suffix : List.of("." + family.id(), "")) {
        Optional<Path> found =
            SearchPath.executable(Path.of(mpicc.get(0)).resolveSibling(name + suffix));
        if (found.isPresent()) {
          return List.of(found.get().toString());
        }
      }
    }
    throw new LaunchException(
        "there is no %s compiler beside %s; the site's owner can name one in its settings"
            .formatted(title, mpicc.get(0)));
  }

  /** Without the number of ranks, unless the site's own holds {@code {ranks}}. */
  public List<String> launcher() throws LaunchException {
    if (!settings.launcher().isEmpty() && settingsApply()) {
      return path.resolve(Words.split(settings.launcher()), "site's launcher");
    }
    return List.of(
        finder
            .launcher(family, Path.of(mpicc.get(0)))
            .orElseThrow(() -> missing("the mpiexec of " + family.title()))
            .toString());
  }

  /**
   * A site that names its MPI means its commands for that one, and not for a job that takes the
   * other.
   */
  private boolean settingsApply() {
    return isSitesOwn(Optional.of(named(settings.mpi()).orElse(family)));
  }

  private boolean isSitesOwn(Optional<Mpi> mpi) {
    return mpi.equals(Optional.of(family));
  }

  private static Optional<Mpi> named(String id) {
    return id.isEmpty() ? Optional.empty() : Optional.of(Mpi.parse(id));
  }

  private static LaunchException missing(String what) {
    return new LaunchException(
        what
            + " was not found on PATH; the site's owner can install it with its development files, or load it in the set-up lines");
  }
}
