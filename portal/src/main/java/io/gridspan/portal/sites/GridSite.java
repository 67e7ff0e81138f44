package io.gridspan.portal.sites;

import io.gridspan.core.agent.Machine;
import io.gridspan.core.agent.SiteSettings;
import io.gridspan.core.job.Site;
import io.gridspan.portal.people.Caller;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A site at one moment, and the rules for who may do what there.
 *
 * @param local whether the portal runs its agent, on the portal's own machine and account
 * @param shared whether every computing user may run there
 * @param machine absent until its agent has called
 */
public record GridSite(
    long id,
    String name,
    long ownerId,
    boolean local,
    boolean shared,
    Set<Long> grantees,
    SiteSettings settings,
    SiteLimits limits,
    @Nullable Machine machine) {

  /** Administrators own the local sites together, and have no say at anyone else's. */
  public boolean isOwnedBy(Caller caller) {
    return local ? caller.isAdmin() : caller.id() == ownerId;
  }

  public boolean isVisibleTo(Caller caller) {
    return caller.isAdmin() || isOwnedBy(caller) || isOpenTo(caller);
  }

  /** Whether this user's jobs may run here only in a sandbox. */
  public boolean mustConfine(Caller caller) {
    return !isOwnedBy(caller) && (local || confines());
  }

  /** Why this user cannot run jobs here; empty if they can. */
  public String obstacle(Caller caller) {
    if (!caller.mayCompute()) {
      return "guests cannot run jobs";
    }
    if (!isOwnedBy(caller) && !isOpenTo(caller)) {
      return "site " + name + " is personal; ask its owner to grant it to you";
    }
    String only = "only its owner may run jobs at site " + name + ", since they would not be";
    if (mustConfine(caller) && !confines()) {
      return only + " in a sandbox with its settings, and could read the portal's data";
    }
    if (mustConfine(caller) && machine != null && !machine.sandboxProblem().isEmpty()) {
      return only + " in a sandbox (bubblewrap): " + machine.sandboxProblem();
    }
    return "";
  }

  public int maxRanks() {
    if (limits.ranks() != 0) {
      return limits.ranks();
    }
    return settings.scheduler() == SiteSettings.Scheduler.SLURM
        ? Site.MAX_RANKS
        : Math.max(64, machine == null ? 0 : 4 * machine.cores());
  }

  private boolean isOpenTo(Caller caller) {
    return shared || grantees.contains(caller.id());
  }

  private boolean confines() {
    return settings.scheduler() == SiteSettings.Scheduler.LOCAL && !settings.unconfined();
  }
}
