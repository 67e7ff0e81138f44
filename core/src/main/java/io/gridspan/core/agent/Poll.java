package io.gridspan.core.agent;

/**
 * An agent's sign of life, and its question for orders.
 *
 * @param known the version of the orders that it has; empty at first
 * @param load the load average over one minute
 */
public record Poll(String known, Machine machine, double load, long usedMemoryBytes) {}
