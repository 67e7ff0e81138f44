package io.gridspan.core.predict.script;

/**
 * A rank of a collective, with the bytes that it gives and takes. In a broadcast, reduction or scan
 * every member has the length of the data as both.
 */
public record Member(int rank, long gives, long takes) {}
