package io.gridspan.agents.site;

import java.nio.file.Path;
import java.util.List;

/**
 * How an agent was started.
 *
 * @param url empty for the one that it last used
 * @param token empty if there is none
 * @param name for a site that a user's API token adds; empty for the host's
 * @param hidden what confined jobs must not read, beside the agent's own files
 */
public record AgentOptions(Path folder, String url, String token, String name, List<Path> hidden) {
  @Override
  public String toString() {
    return "the options of the agent in " + folder;
  }
}
