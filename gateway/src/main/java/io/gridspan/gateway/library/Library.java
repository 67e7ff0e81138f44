package io.gridspan.gateway.library;

import java.nio.file.Path;

/**
 * What is built for one MPI.
 *
 * @param sharedObject libgridspan, which is preloaded into each rank
 * @param keeper the program that a launcher starts in place of each rank
 */
public record Library(Path sharedObject, Path keeper) {}
