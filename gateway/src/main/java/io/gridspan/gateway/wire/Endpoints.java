package io.gridspan.gateway.wire;

import io.gridspan.core.job.Placement;
import io.gridspan.core.job.Site;
import io.gridspan.core.job.Sites;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Which site each endpoint belongs to: consecutive ranges, to which more can be appended. A
 * placement changes only which rank of MPI_COMM_WORLD an endpoint has.
 */
public final class Endpoints {
  /** The failure policy of a site whose loss ends the job. */
  public static final int LOSS_ENDS_JOB = 0;

  /** That of portable nodes, whose loss is an error that the program can handle. */
  public static final int LOSS_IS_ERROR = 1;

  /** That of a site with an MPI_COMM_WORLD of its own, which may come and go. */
  public static final int OWN_WORLD = 2;

  /** How many portable ranks a job can have in its life. */
  public static final int MAX_JOINS = 100_000;

  /** The site through whose gateway portable ranks come. */
  public static final int GUESTS_SITE = 0;

  /** The endpoints of one site. */
  public record Range(String site, int first, int count, int failurePolicy) {
    public boolean contains(int endpoint) {
      return endpoint >= first && endpoint - first < count;
    }
  }

  private final List<Range> ranges = new ArrayList<>();
  private final Optional<Placement> placement;
  private final int[] placedRanks;
  private int[] firsts = new int[0];
  private int total;
  private int firstGuest = Integer.MAX_VALUE;

  public Endpoints(Sites sites) {
    this(sites, LOSS_ENDS_JOB);
  }

  public Endpoints(Sites sites, int failurePolicy) {
    this(Placement.inOrder(sites), failurePolicy);
  }

  public Endpoints(Placement given, int failurePolicy) {
    for (Site site : given.sites().list()) {
      append(site.name(), site.ranks(), failurePolicy);
    }
    placement = given.isInOrder() ? Optional.empty() : Optional.of(given);
    placedRanks =
        IntStream.range(0, placement.isPresent() ? ranges.size() : 0)
            .flatMap(site -> IntStream.of(given.ranksOf(site)))
            .toArray();
  }

  /** Empty if the ranks are in the order of the sites. */
  public Optional<Placement> placement() {
    return placement;
  }

  /** The number by which the program and its user know an endpoint. */
  public int rankOf(int endpoint) {
    if (endpoint < 0 || endpoint >= fixed()) {
      return endpoint;
    }
    if (areSeparateWorlds()) {
      return endpoint - range(siteOf(endpoint)).first();
    }
    return placement.isPresent() ? placedRanks[endpoint] : endpoint;
  }

  public boolean areSeparateWorlds() {
    return range(0).failurePolicy() == OWN_WORLD;
  }

  /** Gives a site the next endpoints. No endpoint ever changes its number. */
  public void append(String site, int count, int failurePolicy) {
    firsts = Arrays.copyOf(firsts, ranges.size() + 1);
    firsts[ranges.size()] = total;
    ranges.add(new Range(site, total, count, failurePolicy));
    total += count;
  }

  /** Adds one last range, of which each portable rank takes the next endpoint. */
  public void allowGuests() {
    firstGuest = total;
    append("portable-nodes", MAX_JOINS, LOSS_IS_ERROR);
  }

  public boolean isGuest(int endpoint) {
    return endpoint >= firstGuest && endpoint < total;
  }

  /** The number of endpoints that are not portable. */
  public int fixed() {
    return Math.min(total, firstGuest);
  }

  /** The endpoints that a link to this site leads to. */
  public IntPredicate behind(int site) {
    Range own = range(site);
    return endpoint -> own.contains(endpoint) || (site == GUESTS_SITE && isGuest(endpoint));
  }

  public List<Range> ranges() {
    return List.copyOf(ranges);
  }

  public Range range(int site) {
    return ranges.get(site);
  }

  public int total() {
    return total;
  }

  public int siteOf(int endpoint) {
    if (endpoint < 0 || endpoint >= total) {
      throw new ProtocolException("a frame for endpoint " + endpoint + " in a job of " + total);
    }
    int found = Arrays.binarySearch(firsts, endpoint);
    return found >= 0 ? found : -found - 2;
  }
}
