package io.gridspan.portal.traces.remote;

import io.gridspan.portal.common.Refusal;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Decides which URLs the portal may fetch. Names are compared as they are written, not resolved.
 */
final class AllowedHosts {
  private final Set<String> allowed;

  /** Each is HOST, for the usual ports of HTTP and HTTPS, or HOST:PORT. */
  AllowedHosts(List<String> hosts) {
    allowed = hosts.stream().map(host -> host.toLowerCase(Locale.ROOT)).collect(Collectors.toSet());
  }

  URI check(String url) {
    URI uri;
    try {
      uri = new URI(new URI(url.replace(" ", "%20")).toASCIIString());
    } catch (URISyntaxException e) {
      throw Refusal.invalid("this is no valid URL: " + e.getReason());
    }
    String scheme = String.valueOf(uri.getScheme()).toLowerCase(Locale.ROOT);
    if (!scheme.matches("https?") || uri.getHost() == null) {
      throw Refusal.invalid("a URL must start with https://HOST/ or http://HOST/");
    }
    if (uri.getRawUserInfo() != null) {
      throw Refusal.invalid("a URL may hold no user name or password");
    }
    int usualPort = scheme.equals("https") ? 443 : 80;
    int port = uri.getPort() < 0 ? usualPort : uri.getPort();
    String host = uri.getHost().toLowerCase(Locale.ROOT);
    if (!allowed.contains(host + ":" + port) && !(port == usualPort && allowed.contains(host))) {
      throw Refusal.forbidden(
          "the portal may not fetch traces from %s; an administrator can add it to traces.hosts"
              .formatted(port == usualPort ? host : host + ":" + port));
    }
    return uri;
  }

  URI checkRedirect(URI from, String location) {
    URI to;
    try {
      to = check(from.resolve(location.replace(" ", "%20")).toString());
    } catch (Refusal | IllegalArgumentException e) {
      String why = e instanceof Refusal ? e.getMessage() : "its target is no valid URL";
      throw Refusal.conflict(from.getHost() + " redirects elsewhere, and " + why);
    }
    if (from.getScheme().equalsIgnoreCase("https") && !to.getScheme().equalsIgnoreCase("https")) {
      throw Refusal.conflict(from.getHost() + " redirects from HTTPS to plain HTTP");
    }
    return to;
  }
}
