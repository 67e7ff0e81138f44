package io.gridspan.portal.guests;

import io.gridspan.core.job.Address;

/** Whether another machine can follow a link to the portal, going by its settings. */
public final class Reach {

  private Reach() {}

  /** Whether an address of the portal works only on its own machine. */
  public static boolean isLoopback(String url) {
    return Address.isLoopback(url.replaceAll("^https?://|:[0-9]+$", ""));
  }

  /** Empty if it can. */
  static String warning(String listen, int port, String publicUrl) {
    boolean namesLoopback = isLoopback(publicUrl);
    String setUrl = "public-url to its address on the network in portal.conf, and start it again";
    // With another host and port in its links, the portal is behind a reverse proxy.
    if (Address.isLoopback(listen) && (namesLoopback || publicUrl.endsWith(":" + port))) {
      return "other machines cannot use this link, since the portal listens on loopback only; set"
          + " listen to 0.0.0.0 and "
          + setUrl;
    }
    return namesLoopback
        ? "other machines cannot use this link, since the portal names itself by loopback; set "
            + setUrl
        : "";
  }
}
