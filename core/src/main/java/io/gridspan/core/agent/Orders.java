package io.gridspan.core.agent;

import java.util.List;
import java.util.Map;

/**
 * All that a site is to be doing now. It is a state and not a change, so no order can be missed.
 *
 * @param version differs whenever anything else here does
 * @param parts every part that has left the queue and whose end the portal has not stored
 */
public record Orders(String version, String site, SiteSettings settings, List<Order> parts) {
  /** How far a part may go. */
  public enum Phase {
    /** Fetch, build, get the processors, and wait at the start barrier. */
    PREPARE,
    START,
    STOP
  }

  /**
   * The order for one part, which is one site's share of a job.
   *
   * @param part a UUID
   * @param claim of the agent that has taken the part; empty until one has
   * @param addresses from START on: HOST:PORT by site, for the sites that listen
   * @param reason with STOP or {@code leave}: why, for the user
   * @param leave a machine is to leave its job at the next update, or to stop if it has not joined
   */
  public record Order(
      String part,
      long job,
      Phase phase,
      String claim,
      Map<String, String> addresses,
      String reason,
      boolean leave) {
    /** Whether a part that has not started its ranks is to go no further. */
    public boolean callsOff() {
      return phase == Phase.STOP || leave;
    }

    public static Order of(String part, Phase phase, String reason) {
      return new Order(part, 0, phase, "", Map.of(), reason, false);
    }
  }
}
