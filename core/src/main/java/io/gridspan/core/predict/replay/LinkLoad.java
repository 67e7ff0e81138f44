package io.gridspan.core.predict.replay;

/** What one direction of a link carries, with the messages that carry out collectives. */
public record LinkLoad(String from, String to, long messages, long bytes, double busySeconds) {}
