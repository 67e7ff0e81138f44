package io.gridspan.core.probe;

import io.gridspan.core.Texts;

/**
 * b_eff: what all ranks together move while all of them send at once, averaged over 21 sizes of
 * message and over rings in the order of the ranks and in random orders.
 *
 * @param site whose ranks took part; empty for those of all sites
 * @param bytesPerSecondAtLargest the same for the largest size alone
 * @param complete whether there was time for every pattern, size, method and repetition
 */
public record EffectiveBandwidth(
    String site,
    int ranks,
    double bytesPerSecond,
    double ringsBytesPerSecond,
    double randomBytesPerSecond,
    long largestBytes,
    double bytesPerSecondAtLargest,
    boolean complete) {
  public EffectiveBandwidth {
    site = Texts.line(site, "the site of an effective bandwidth", 32);
    Figures.check(bytesPerSecond, "bytesPerSecond");
    Figures.check(ringsBytesPerSecond, "ringsBytesPerSecond");
    Figures.check(randomBytesPerSecond, "randomBytesPerSecond");
    Figures.check(bytesPerSecondAtLargest, "bytesPerSecondAtLargest");
  }
}
