package io.gridspan.gateway.library;

import java.nio.file.Path;

/**
 * What is built for one MPI.
 *
 * @param sharedObject libgridspan, which is preloaded into each rank
 * @param keeper the program that a launcher starts in place of each rank
 */
public record Library(Path sharedObject, Path keeper) {
  static final String RECORDER_FOLDER = "recorder";
  static final String RECORDER = "libgridspan-record.so";

  /** Where the library that records lies, once a job has asked for it. */
  public static Path recorderOf(Path sharedObject) {
    return sharedObject.resolveSibling(RECORDER_FOLDER).resolve(RECORDER);
  }
}
