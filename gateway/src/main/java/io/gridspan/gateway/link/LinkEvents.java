package io.gridspan.gateway.link;

import io.gridspan.gateway.wire.FrameTarget;

/** What the links report to their gateway. Sites are given by their index. */
public interface LinkEvents {
  void onLinkUp(int site, FrameTarget frames);

  void onMessage(int site, LinkMessage message);

  /** Some link has turned out to cross the wide area. */
  void onLongPath();

  /** One direction of a long link has carried so many bytes in a round trip. */
  void onProduct(int site, long bytes, boolean incoming);

  /**
   * A link has ended, or will never be made. The site is -1 if it is none that this job lists.
   * Separate worlds hear only of links that were up, and another may follow.
   */
  void onSiteLost(int site, String message);

  /** Some sites did not appear in time. */
  void onGaveUp(String message);
}
