package io.gridspan.agents.spool;

import io.gridspan.core.agent.Task;
import java.util.List;

/**
 * What the agent leaves for a supervisor, once the part's inputs are complete.
 *
 * @param hidden the paths that a confined job must not read
 * @param cache the folder for libgridspan
 * @param portal the address by which the agent reaches the portal
 */
public record Assignment(Task task, List<String> hidden, String cache, String portal) {}
