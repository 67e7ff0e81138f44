package io.gridspan.portal.guests;

/** Whether another machine can follow a link to the portal, going by its settings. */
final class Reach {
  private static final String LOOPBACK = "(?i)localhost|127\\.[0-9.]+|\\[?(::|(0+:){7})0*1]?";

  private Reach() {}

  /** Empty if it can. */
  static String warning(String listen, int port, String publicUrl) {
    boolean namesLoopback = publicUrl.matches("https?://(" + LOOPBACK + ")(:[0-9]+)?");
    String setUrl = "public-url to its address on the network in portal.conf, and start it again";
    // With another host and port in its links, the portal is behind a reverse proxy.
    if (listen.matches(LOOPBACK) && (namesLoopback || publicUrl.endsWith(":" + port))) {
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
