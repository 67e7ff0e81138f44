package io.gridspan.portal.sites;

import io.gridspan.core.agent.Machine;
import io.gridspan.core.agent.SiteSettings;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A site as one user sees it.
 *
 * @param local whether it is on the portal's own machine
 * @param yours whether you may change it
 * @param obstacle why you cannot run jobs there; empty if you can
 * @param shared whether every computing user may run there
 * @param load the load average, while it is online
 * @param maxRanks in one job
 * @param settings for its owner only
 * @param grants the users it is granted to; for its owner only
 */
public record SiteView(
    String name,
    String owner,
    boolean local,
    boolean yours,
    String obstacle,
    boolean shared,
    boolean enrolled,
    boolean online,
    @Nullable Instant lastSeen,
    @Nullable Machine machine,
    double load,
    long usedMemoryBytes,
    SiteSettings.Scheduler scheduler,
    SiteLimits limits,
    int maxRanks,
    @Nullable SiteSettings settings,
    @Nullable List<String> grants) {}
