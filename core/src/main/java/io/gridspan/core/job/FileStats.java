package io.gridspan.core.job;

/**
 * What crossed links for one file in one mode.
 *
 * @param mode never {@code AUTO}, but what that chose
 * @param readBytes from its home to other sites
 * @param writtenBytes the other way
 * @param writtenPieces the separate stretches in which those came
 */
public record FileStats(
    String path, String home, IoMode mode, long readBytes, long writtenBytes, long writtenPieces) {}
