package io.gridspan.gateway.launch;

import io.gridspan.core.job.JobKey;
import io.gridspan.core.job.Placement;
import io.gridspan.core.job.RelayRoute;
import io.gridspan.core.job.Site;
import io.gridspan.core.job.Sites;
import io.gridspan.core.proxy.ProxySettings;
import io.gridspan.gateway.files.FileSettings;
import io.gridspan.gateway.link.LinkSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A job, and the part of it that this process runs.
 *
 * @param only the one site to start here; without it, all are
 * @param separate whether each site has an MPI_COMM_WORLD of its own
 * @param tools by site name
 * @param command the program and arguments of the sites that have none of their own, with {@code
 *     {site}} and {@code {mpi}} still in them
 * @param environment what the ranks inherit
 */
public record RunRequest(
    Placement placement,
    Optional<RelayRoute> relay,
    Optional<String> only,
    boolean separate,
    JobKey key,
    String name,
    boolean compress,
    Duration patience,
    Duration silence,
    Listeners listeners,
    ProxySettings proxies,
    Map<String, SiteTools> tools,
    List<String> command,
    FileSettings files,
    Map<String, String> environment) {

  /** Refuses what can never work, with a message for the user. */
  public RunRequest {
    Sites sites = placement.sites();
    for (String site : tools.keySet()) {
      requireListed(sites, site);
    }
    if (only.isPresent()) {
      requireListed(sites, only.get());
      List<String> hidden = withoutAddress(sites);
      if (hidden.size() > 1 && relay.isEmpty()) {
        throw new IllegalArgumentException(
            "sites %s and %s cannot meet, since neither has an address; add @HOST:PORT to one, or use --relay"
                .formatted(hidden.get(0), hidden.get(1)));
      }
    }
    if (listeners.bind().isPresent()
        && (only.isEmpty() || sites.get(sites.indexOf(only.get())).address().isEmpty())) {
      throw new IllegalArgumentException("--bind needs --as, naming a site that has an address");
    }
  }

  public Sites sites() {
    return placement.sites();
  }

  /** Where the ranks start. */
  public Path directory() {
    return files.directory();
  }

  private static List<String> withoutAddress(Sites sites) {
    return sites.list().stream().filter(site -> site.address().isEmpty()).map(Site::name).toList();
  }

  /** Whether sites that have no address get one on loopback, as they all start here. */
  boolean meetsOnLoopback() {
    return relay.isEmpty() && withoutAddress(sites()).size() > 1;
  }

  LinkSettings linksOf(int site, int recordedAt) {
    return new LinkSettings(
        placement, relay, site, name, compress, patience, silence, false, recordedAt, separate);
  }

  SiteTools toolsOf(Site site) {
    return tools.getOrDefault(site.name(), SiteTools.DEFAULT);
  }

  List<String> commandOf(Site site) {
    List<String> own = toolsOf(site).command();
    return own.isEmpty() ? command : own;
  }

  private static void requireListed(Sites sites, String name) {
    if (sites.indexOf(name) < 0) {
      throw new IllegalArgumentException(
          "there is no site '" + name + "' among the --site options");
    }
  }
}
