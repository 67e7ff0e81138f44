package io.gridspan.agents.http;

import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The proxy variables that login nodes set for curl and the like, and that Java ignores. */
final class WebProxy {
  private WebProxy() {}

  static Optional<Proxy> to(URI portal, Map<String, String> environment) {
    String variable = portal.getScheme().toLowerCase(Locale.ROOT) + "_proxy";
    String proxy = read(variable, environment);
    String host = portal.getHost().toLowerCase(Locale.ROOT);
    if (proxy.isEmpty() || isExempt(host, read("no_proxy", environment))) {
      return Optional.empty();
    }
    try {
      URI uri = new URI(proxy.contains("://") ? proxy : "http://" + proxy);
      if (uri.getHost() != null
          && uri.getUserInfo() == null
          && "http".equalsIgnoreCase(uri.getScheme())) {
        int port = uri.getPort() < 0 ? 80 : uri.getPort();
        return Optional.of(
            new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(uri.getHost(), port)));
      }
    } catch (URISyntaxException e) {
      // Refused below, without the text, which may hold a password.
    }
    throw new IllegalArgumentException(
        variable
            + " must be http://HOST:PORT, without a password; or list "
            + host
            + " in no_proxy");
  }

  private static boolean isExempt(String host, String exemptions) {
    for (String entry : exemptions.toLowerCase(Locale.ROOT).split("[,\\s]+", -1)) {
      String domain = entry.replaceFirst("^\\*?\\.", "");
      if (entry.equals("*")
          || host.equals(domain)
          || (!domain.isEmpty() && host.endsWith("." + domain))) {
        return true;
      }
    }
    return host.matches("localhost|127(\\.[0-9]+){3}|\\[::1]");
  }

  private static String read(String name, Map<String, String> environment) {
    String upper = environment.getOrDefault(name.toUpperCase(Locale.ROOT), "");
    return environment.getOrDefault(name, upper).strip();
  }
}
