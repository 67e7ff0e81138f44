package io.gridspan.core.agent;

import io.gridspan.core.job.Placement;
import io.gridspan.core.job.RelayTicket;
import io.gridspan.core.job.Site;
import io.gridspan.core.job.Sites;
import io.gridspan.core.job.SlurmOptions;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a site needs for its part of a job; the answer to its claim.
 *
 * @param user who submitted the job
 * @param site the one of {@code sites} that gets this task
 * @param mpi openmpi, mpich, or empty for the program's or else the first on PATH
 * @param slurm the job's options over the site's
 * @param mustConfine the part fails rather than run outside a sandbox
 * @param maxOutputBytes of all its streams together; the rest is dropped, with a notice
 * @param traceBytes how many bytes of records the first site keeps; 0 if the job is not recorded
 * @param guests present if portable nodes may join
 * @param visit present if this part is a machine that joins a running job. It is then the only one
 *     of {@code sites}, and its meeting has no key
 */
public record Task(
    long job,
    String user,
    String site,
    List<Member> sites,
    Work work,
    Meeting meeting,
    SiteSettings settings,
    String mpi,
    SlurmOptions slurm,
    boolean mustConfine,
    long maxOutputBytes,
    long traceBytes,
    @Nullable Guests guests,
    @Nullable Visit visit) {

  public boolean wantsTrace() {
    return traceBytes > 0;
  }

  /** No site has an address in it; they come with the order to start. */
  public Placement placement() {
    List<Site> list = sites.stream().map(member -> new Site(member.name, member.ranks)).toList();
    return Placement.parseOrInOrder(work.placement, new Sites(list));
  }

  public boolean hasRankZero() {
    return visit == null && sites.get(placement().siteOf(0)).name.equals(site);
  }

  /** One site of the job. Their order numbers the ranks, unless the work has a placement. */
  public record Member(String name, int ranks) {}

  /** How the program comes to be. */
  public enum Build {
    /** It is installed at the site, or is one of the files. */
    NONE,
    /** Every file that has a language is compiled, and all are linked. */
    SOURCES,
    /** make runs in the job's folder. */
    MAKE
  }

  /** A file that the job's folder starts with. */
  public record Input(String path, String sha256, long size, boolean executable) {}

  /**
   * What is the same at every site.
   *
   * @param program empty with SOURCES; with MAKE, empty for the one executable that make leaves
   * @param stdin the file that rank 0 reads; empty for none
   * @param timeLimitSeconds from the start barrier on; 0 for none
   * @param placement its text; empty for ranks in the order of the sites
   */
  public record Work(
      List<Input> files,
      Build build,
      List<String> compilerFlags,
      String program,
      List<String> arguments,
      Map<String, String> environment,
      String stdin,
      int timeLimitSeconds,
      String placement) {
    public Work {
      placement = Objects.requireNonNullElse(placement, "");
    }
  }

  /**
   * How the sites' gateways find and trust each other.
   *
   * @param key the job key, as in a key file
   * @param listenHost where the others call this site, on a port of the site's choice; empty if it
   *     only dials out
   * @param relay present if two or more sites only dial out, or the job asks for it
   * @param barrierSeconds how long a site that is ready waits for the others
   */
  public record Meeting(
      String key, String listenHost, @Nullable Relay relay, boolean compress, int barrierSeconds) {
    @Override
    public String toString() {
      return "a meeting at '" + listenHost + "'";
    }
  }

  /**
   * How portable nodes reach the job.
   *
   * @param secret by which the first site's supervisor calls the portal; empty at the others
   * @param patienceSeconds how long a guest may be silent before it counts as lost
   */
  public record Guests(String secret, int patienceSeconds) {
    @Override
    public String toString() {
      return "guests with a patience of " + patienceSeconds + " s";
    }
  }

  /**
   * How a machine reaches the job that it joins.
   *
   * @param secret 16 bytes in hex, which admit its own ranks and open nothing else
   */
  public record Visit(String secret) {
    @Override
    public String toString() {
      return "a visit";
    }
  }

  /**
   * The portal's relay.
   *
   * @param host empty for the host by which the agent reaches the portal
   * @param chosen the links that it carries even if a site has a host, as {@code A,B} or {@code
   *     all}
   */
  public record Relay(String host, int port, RelayTicket ticket, List<String> chosen) {
    public Relay {
      chosen = Objects.requireNonNullElse(chosen, List.of());
    }
  }
}
