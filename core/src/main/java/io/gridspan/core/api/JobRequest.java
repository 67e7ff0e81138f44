package io.gridspan.core.api;

import io.gridspan.core.Texts;
import io.gridspan.core.job.JobPath;
import io.gridspan.core.job.Mpi;
import io.gridspan.core.job.Placement;
import io.gridspan.core.job.Site;
import io.gridspan.core.job.SitePairs;
import io.gridspan.core.job.Sites;
import io.gridspan.core.job.SlurmOptions;
import io.gridspan.core.job.Words;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A job to run. Only the sites are required, with files or a program.
 *
 * @param program installed at the sites, one of the files, or made by their Makefile
 * @param compilerFlags for sources without a Makefile, split as by {@link Words}
 * @param stdin the file that rank 0 reads
 * @param timeLimitSeconds 0 for as long as the sites allow
 * @param barrierSeconds how long a site that is ready waits for the others; 0 for an hour
 * @param elastic whether portable nodes may join it
 * @param machinesOnly of those, only sites with native ranks may; it is not built as WebAssembly
 * @param guestPatienceSeconds how long a silent guest is waited for; 0 for 8
 * @param trace whether it is recorded
 * @param viaRelay links that go through the portal's relay in any case, as {@code A,B} or {@code
 *     all}
 * @param placement the text of a {@link Placement}; empty for ranks in the order of the sites
 */
public record JobRequest(
    String name,
    List<SiteRequest> sites,
    List<FileRequest> files,
    String program,
    List<String> arguments,
    Map<String, String> environment,
    String compilerFlags,
    String stdin,
    int timeLimitSeconds,
    int barrierSeconds,
    boolean uncompressed,
    Mail mail,
    boolean elastic,
    boolean machinesOnly,
    int guestPatienceSeconds,
    boolean trace,
    List<String> viaRelay,
    String placement) {
  public static final int MAX_FILES = 10_000;
  public static final int MAX_SECONDS = 365 * 24 * 3600;
  public static final int DEFAULT_GUEST_PATIENCE_SECONDS = 8;
  public static final int MAX_GUEST_PATIENCE_SECONDS = 3600;
  private static final int MAX_WORD_CHARS = 30_000;
  private static final int MAX_PLACEMENT_CHARS = 500_000;
  private static final int MAX_COMMAND_CHARS = 250_000;

  /** When the job's owner gets an e-mail. */
  public enum Mail {
    ALWAYS,
    FAILURE,
    NEVER
  }

  public JobRequest {
    name = Texts.line(name, "the job's name", 200);
    sites = Texts.list(sites, "the list of sites", Sites.MAX_SITES);
    Texts.require(!sites.isEmpty(), "name at least one site, with its number of ranks");
    Texts.require(
        sites.stream().map(SiteRequest::site).distinct().count() == sites.size(),
        "a site is named twice; give it all its ranks at once");
    files = Texts.list(files, "the list of files", MAX_FILES);
    program = Texts.line(program, "the program", JobPath.MAX_BYTES);
    arguments = Texts.list(arguments, "the list of arguments", 10_000);
    environment = Objects.requireNonNullElse(environment, Map.of());
    checkCommand(arguments, environment);
    environment = Collections.unmodifiableMap(new TreeMap<>(environment));
    compilerFlags = Texts.line(compilerFlags, "the compiler flags", 8192);
    Words.split(compilerFlags);
    stdin = stdin == null || stdin.isEmpty() ? "" : JobPath.normalize(stdin);
    Texts.number(timeLimitSeconds, "the time limit in seconds", 0, MAX_SECONDS);
    Texts.number(barrierSeconds, "the barrier's time-out in seconds", 0, 30 * 24 * 3600);
    viaRelay = Texts.list(viaRelay, "the list of links through the relay", SitePairs.MAX_ENTRIES);
    viaRelay.forEach(link -> Texts.line(link, "a link through the relay", 200));
    SitePairs.parse(viaRelay, sites.stream().map(SiteRequest::site).toList());
    placement = checkPlacement(placement, sites);
    Texts.require(
        placement.isEmpty() || !elastic,
        "an elastic job takes no placement, since its fixed ranks are also its members' ids");
    mail = Objects.requireNonNullElse(mail, Mail.ALWAYS);
    Texts.require(elastic || !machinesOnly, "only an elastic job takes machines");
    if (guestPatienceSeconds != 0) {
      Texts.require(elastic, "only an elastic job has guests to be patient with");
      Texts.number(
          guestPatienceSeconds,
          "the patience with guests in seconds",
          2,
          MAX_GUEST_PATIENCE_SECONDS);
    }
  }

  public JobRequest withFiles(List<FileRequest> others) {
    return new JobRequest(
        name,
        sites,
        others,
        program,
        arguments,
        environment,
        compilerFlags,
        stdin,
        timeLimitSeconds,
        barrierSeconds,
        uncompressed,
        mail,
        elastic,
        machinesOnly,
        guestPatienceSeconds,
        trace,
        viaRelay,
        placement);
  }

  /** Which site has each rank, whether or not the job chose that. */
  public Placement ranks() {
    return Placement.parseOrInOrder(placement, sitesOf(sites));
  }

  private static Sites sitesOf(List<SiteRequest> shares) {
    return new Sites(shares.stream().map(SiteRequest::toSite).toList());
  }

  /** Returns it in its usual form. */
  private static String checkPlacement(@Nullable String text, List<SiteRequest> shares) {
    if (text == null || text.isBlank()) {
      return "";
    }
    Texts.any(text, "the placement", MAX_PLACEMENT_CHARS);
    Sites sites = sitesOf(shares);
    try {
      return Placement.parse(text, sites).format();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("the placement: " + e.getMessage(), e);
    }
  }

  /** Linux takes 128 KiB in one word, and by default 2 MiB in all. */
  private static void checkCommand(List<String> arguments, Map<String, String> environment) {
    long chars = 0;
    for (String argument : arguments) {
      chars += Texts.any(argument, "an argument", MAX_WORD_CHARS).length() + 1;
    }
    for (Map.Entry<String, String> variable : environment.entrySet()) {
      String name = Texts.line(variable.getKey(), "a variable's name", 200);
      Texts.require(
          variable.getKey().matches("[A-Za-z_]\\w*"),
          "a variable's name has letters, digits and '_' and starts with no digit; '"
              + name
              + "' does not");
      Texts.require(variable.getValue() != null, "the variable " + name + " has no value");
      chars += name.length() + Texts.any(variable.getValue(), name, MAX_WORD_CHARS).length() + 2;
    }
    Texts.require(
        chars <= MAX_COMMAND_CHARS,
        "the arguments and the environment may have " + MAX_COMMAND_CHARS + " characters in all");
  }

  /**
   * One site's share.
   *
   * @param mpi openmpi or mpich; empty for the site's own choice
   */
  public record SiteRequest(String site, int ranks, String mpi, SlurmOptions slurm) {
    public SiteRequest {
      site = Texts.line(site, "a site's name", 100);
      site = new Site(site, ranks).name();
      mpi = Mpi.idOrEmpty(mpi);
      slurm = Objects.requireNonNullElse(slurm, SlurmOptions.NONE);
    }

    private Site toSite() {
      return new Site(site, ranks);
    }
  }

  /**
   * An upload, and its place in the job's folder.
   *
   * @param packed keeps an archive as it is, where it would be unpacked
   */
  public record FileRequest(long upload, String path, boolean executable, boolean packed) {
    public FileRequest {
      path = JobPath.normalize(Objects.requireNonNullElse(path, ""));
    }
  }
}
