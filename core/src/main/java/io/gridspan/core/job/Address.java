package io.gridspan.core.job;

import java.util.regex.Pattern;

/** A host and a TCP port. Port 0 asks the system for a free one. */
public record Address(String host, int port) {
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)localhost|127(\\.[0-9]+){1,3}|(::|(0+:){7})0*1");
  private static final Pattern HOST =
      Pattern.compile("[A-Za-z0-9._-]{1,253}|\\[[0-9A-Fa-f:.]{2,45}(%[\\w.-]{1,15})?\\]");

  /** Parses {@code HOST:PORT}, with an IPv6 address in brackets. */
  public static Address parse(String text) {
    int colon = text.lastIndexOf(':');
    if (colon < 0 || !HOST.matcher(text.substring(0, colon)).matches()) {
      throw new IllegalArgumentException(
          "an address must be HOST:PORT or [IPV6]:PORT, not '" + text + "'");
    }
    String host = text.startsWith("[") ? text.substring(1, colon - 1) : text.substring(0, colon);
    return new Address(host, Numbers.parse(text.substring(colon + 1), "the port", 1, 65535));
  }

  /** A host as a URL or a setting has it, without the brackets of an IPv6 address. */
  public static String bare(String host) {
    return host.replaceAll("[\\[\\]]", "");
  }

  /** Goes by how the host is written, and asks no name server. */
  public static boolean isLoopback(String host) {
    return LOOPBACK.matcher(bare(host)).matches();
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
