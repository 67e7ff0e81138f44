package io.gridspan.agents.site;

import java.util.List;
import java.util.function.Consumer;

/**
 * What the couriers of one agent share.
 *
 * @param hidden what confined jobs must not read
 * @param cache the folder for libgridspan
 */
record Station(
    AgentApi api,
    Supervisors supervisors,
    List<String> hidden,
    String cache,
    Consumer<String> log) {}
