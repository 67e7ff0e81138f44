package io.gridspan.gateway.link;

import io.gridspan.core.Version;
import io.gridspan.core.job.Placement;
import io.gridspan.gateway.wire.Endpoints;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What the sites of a job must agree on. Addresses are not part of it, since a tunnel gives one
 * listener a different address at each site.
 *
 * @param recordedAt the index of the site that keeps the job's trace
 * @param placement in brief; empty if the ranks are in the order of the sites
 */
public record Terms(
    String version,
    String run,
    boolean littleEndian,
    int longBytes,
    List<Endpoints.Range> sites,
    int recordedAt,
    String placement) {
  public static final int NOT_RECORDED = -1;

  public static Terms ofThisMachine(String run, Endpoints endpoints, int recordedAt) {
    return new Terms(
        Version.current(),
        run,
        ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN),
        Integer.getInteger("sun.arch.data.model", 64) / Byte.SIZE,
        endpoints.ranges(),
        recordedAt,
        endpoints.placement().map(Placement::brief).orElse(""));
  }

  /** Says what differs, in words that are true at both sites. */
  Optional<String> conflictWith(String here, Terms other, String there) {
    if (!version.equals(other.version)) {
      return Optional.of(versionConflict(here, version, "site " + there, other.version));
    }
    if (!run.equals(other.run)) {
      return Optional.of(
          "site %s belongs to the run named '%s', and site %s to '%s'; give both the same --name"
              .formatted(here, run, there, other.run));
    }
    if (littleEndian != other.littleEndian || longBytes != other.longBytes) {
      return Optional.of(
          "site %s is %s, and site %s is %s; they cannot exchange data"
              .formatted(here, machine(), there, other.machine()));
    }
    if (isSeparate() != other.isSeparate()) {
      return Optional.of(
          "site %s was started with --separate-worlds, and site %s without; give it to all or none"
              .formatted(isSeparate() ? here : there, isSeparate() ? there : here));
    }
    if (!siteList().equals(other.siteList())) {
      return Optional.of(
          ("the sites were started with different site lists: '%s' at site %s, '%s' at site %s;"
                  + " give each the same --site options in the same order")
              .formatted(siteList(), here, other.siteList(), there));
    }
    if (!placement.equals(other.placement)) {
      return Optional.of(
          ("the sites were started with different placements: %s at site %s, %s at site %s;"
                  + " give each the same --placement")
              .formatted(placed(), here, other.placed(), there));
    }
    if (recordedAt != other.recordedAt) {
      return Optional.of(
          "site %s was started %s, and site %s %s; give every site the same --trace and --home"
              .formatted(here, recording(), there, other.recording()));
    }
    return Optional.empty();
  }

  private boolean isSeparate() {
    return !sites.isEmpty() && sites.get(0).failurePolicy() == Endpoints.OWN_WORLD;
  }

  private String placed() {
    return placement.isEmpty() ? "none" : "'" + placement + "'";
  }

  private String recording() {
    return recordedAt < 0 || recordedAt >= sites.size()
        ? "without --trace"
        : "to record at site " + sites.get(recordedAt).site();
  }

  static String versionConflict(String here, String version, String there, String otherVersion) {
    return "site %s runs gridspan %s, and %s runs %s; install the same version at every site"
        .formatted(here, version, there, otherVersion);
  }

  private String machine() {
    return (littleEndian ? "little" : "big") + "-endian with a long of " + longBytes + " bytes";
  }

  private String siteList() {
    List<String> words = new ArrayList<>();
    for (Endpoints.Range site : sites) {
      String policy =
          site.failurePolicy() == (isSeparate() ? Endpoints.OWN_WORLD : Endpoints.LOSS_ENDS_JOB)
              ? ""
              : "(failure policy " + site.failurePolicy() + ")";
      words.add(site.site() + ":" + site.count() + policy);
    }
    return String.join(" ", words);
  }
}
