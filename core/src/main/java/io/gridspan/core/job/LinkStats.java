package io.gridspan.core.job;

/** What crossed a link in one direction. */
public record LinkStats(String from, String to, long messages, long payloadBytes, long wireBytes) {}
