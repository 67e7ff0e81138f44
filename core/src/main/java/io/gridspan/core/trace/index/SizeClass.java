package io.gridspan.core.trace.index;

/** The messages whose length is from one power of two up to just below the next, or is 0. */
public record SizeClass(long leastBytes, long mostBytes, long messages, long bytes) {}
