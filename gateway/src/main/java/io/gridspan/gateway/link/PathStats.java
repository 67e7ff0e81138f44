package io.gridspan.gateway.link;

/**
 * How one direction of a link has fared, as its sender saw it.
 *
 * @param streams the most connections that it had at once
 * @param breaks connections that were lost
 * @param recoveries lost ones that were made again
 * @param rateMbit 0 unless the path has been full
 */
public record PathStats(
    String from,
    String to,
    int streams,
    long breaks,
    long recoveries,
    long resentBytes,
    long probeBytes,
    double roundTripMs,
    double rateMbit) {}
