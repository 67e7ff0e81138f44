package io.gridspan.core.trace;

/**
 * An OTF2 location, a thread of a Chrome trace or a Pajé container.
 *
 * @param rank its rank in MPI_COMM_WORLD, or where the trace has none, the number of its process
 *     from 0; -1 if it belongs to no process, as a Pajé container that only holds others
 * @param site empty if the trace does not say
 * @param host likewise
 */
public record Timeline(String name, int rank, String site, String host) {}
