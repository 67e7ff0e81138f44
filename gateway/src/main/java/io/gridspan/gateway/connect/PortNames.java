package io.gridspan.gateway.connect;

import io.gridspan.core.job.Sites;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A port's name is {@code gridspan:SITE:} and 32 random hexadecimal digits, so that of a site's
 * earlier life never means a port of a later one.
 */
final class PortNames {
  private static final Pattern FORM = Pattern.compile("gridspan:([^:]+):[0-9a-f]{32}");

  private PortNames() {}

  static String next(String site) {
    byte[] bytes = new byte[16];
    new SecureRandom().nextBytes(bytes);
    return "gridspan:" + site + ":" + HexFormat.of().formatHex(bytes);
  }

  /** A name that was read from a file may have kept its line's end. */
  static String tidy(String port) {
    return port.strip();
  }

  /** The index of the site that opened it, or -1 if it is no port of these sites. */
  static int siteOf(String port, Sites sites) {
    Matcher parts = FORM.matcher(tidy(port));
    return parts.matches() ? sites.indexOf(parts.group(1)) : -1;
  }
}
