package io.gridspan.agents.http;

import io.gridspan.core.job.Address;
import io.gridspan.core.proxy.Login;
import io.gridspan.core.proxy.Proxy;
import io.gridspan.core.proxy.ProxySettings;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLException;

/**
 * A portal's proxy, as Java's HTTP clients can use it. They get a {@link Bridge} in its place for
 * SOCKS, and for a tunnel that needs a password.
 */
final class WebProxy {
  static final int LOGIN_NEEDED = 407;

  private final Proxy proxy;
  private final Address portal;
  private final boolean tunnels;

  private WebProxy(Proxy proxy, URI portal, boolean webSockets) {
    boolean secure = portal.getScheme().equalsIgnoreCase("https");
    int port = portal.getPort() >= 0 ? portal.getPort() : secure ? 443 : 80;
    this.proxy = proxy;
    this.portal = new Address(Address.bare(portal.getHost()), port);
    // Web proxies pass plain requests to ports to which they would open no tunnel.
    this.tunnels = secure || webSockets;
  }

  /** An IllegalArgumentException names the variable that is wrong. */
  static Optional<WebProxy> to(URI portal, boolean webSockets, Map<String, String> environment) {
    return ProxySettings.of(environment)
        .forPortal(portal)
        .map(proxy -> new WebProxy(proxy, portal, webSockets));
  }

  /** Where a client finds an HTTP proxy. */
  InetSocketAddress address() throws IOException {
    return isBridged()
        ? Bridge.to(portal, proxy).address()
        : InetSocketAddress.createUnresolved(proxy.address().host(), proxy.address().port());
  }

  /** Whether the proxy passes requests on one by one, and opens no tunnel. */
  boolean readsRequests() {
    return proxy.kind() == Proxy.Kind.HTTP && !tunnels;
  }

  /** The header Proxy-Authorization, for requests that the proxy itself reads. */
  Optional<String> authorization() {
    return isBridged() ? Optional.empty() : proxy.login().map(Login::basic);
  }

  /** For an answer that is not the portal's. */
  String describeStatus(int status) {
    return status == LOGIN_NEEDED
        ? "the proxy %s answers with status 407: it %s".formatted(proxy, proxy.loginComplaint())
        : "the proxy %s, or the server at %s behind it, answers with status %d"
            .formatted(proxy, portal, status);
  }

  /** Adds the proxy's part to the failure of a request that began at this time. */
  IOException explain(IOException failure, long startNs) throws IOException {
    Optional<String> known =
        isBridged() ? Bridge.to(portal, proxy).failureSince(startNs) : Optional.empty();
    String text = String.valueOf(failure.getMessage());
    if (known.isPresent()) {
      return neverArrived(known.get(), failure);
    } else if (failure instanceof UnknownHostException) {
      return neverArrived("the proxy " + proxy + " cannot be reached: unknown host", failure);
    } else if (failure instanceof ConnectException) {
      return neverArrived("the proxy " + proxy + " cannot be reached: " + text, failure);
    } else if (text.matches("Unable to tunnel .*HTTP/1.. \\d{3}.*")) {
      int status = Integer.parseInt(text.replaceFirst(".*?HTTP/1.. (\\d{3}).*", "$1"));
      return neverArrived(describeStatus(status), failure);
    }
    return failure instanceof SSLException
        ? failure
        : new IOException(text + " (through the proxy " + proxy + ")", failure);
  }

  private boolean isBridged() {
    return proxy.kind() == Proxy.Kind.SOCKS5 || (tunnels && proxy.login().isPresent());
  }

  private static IOException neverArrived(String message, IOException cause) {
    IOException failure = new ConnectException(message);
    failure.initCause(cause);
    return failure;
  }
}
