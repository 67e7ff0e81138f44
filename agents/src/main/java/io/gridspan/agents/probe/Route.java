package io.gridspan.agents.probe;

import io.gridspan.core.job.Address;
import io.gridspan.core.job.Callee;
import io.gridspan.core.job.Site;
import io.gridspan.core.probe.Hop;
import io.gridspan.core.proxy.Proxy;
import io.gridspan.gateway.launch.RunRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The hops on which one site's gateway reaches another's. */
final class Route {
  private static final int PROXY_PATIENCE_MS = 10_000;

  private final RunRequest request;
  private final Site here;
  private final Site there;
  private final Optional<Address> relay;

  /** Empty if this site waits to be called. */
  private final Optional<Address> called;

  Route(RunRequest request, Site here, Site there) {
    this.request = request;
    this.here = here;
    this.there = there;
    Optional<Callee> callee = Callee.of(here, there, request.relay());
    relay = callee.flatMap(Callee::relay);
    called = callee.map(Callee::address);
  }

  /** Whether this end tells of the link, if both are in one process. */
  boolean speaksForBoth() {
    return (relay.isEmpty() && (here.address().isPresent() || there.address().isPresent()))
        ? called.isPresent()
        : here.name().compareTo(there.name()) < 0;
  }

  boolean joins(Hop hop) {
    return hop.site().equals(here.name()) && hop.target().equals(there.name());
  }

  /** Checks what does not depend on the other site's having started. */
  void checkAhead(Hops hops) {
    if (called.isEmpty()) {
      return;
    }
    String host = called.get().host();
    Optional<Proxy> proxy = request.proxies().chosenFor(host);
    if (proxy.isEmpty()) {
      lookUp(host, request.proxies().fallbackFor(host), hops);
    } else if (lookUp(proxy.get().address().host(), Optional.empty(), hops)) {
      reach(proxy.get(), hops);
    }
  }

  /** The hops that only the link itself can try, as they read if they are sound. */
  List<Hop> laterHops() {
    List<Hop> hops = new ArrayList<>();
    if (relay.isPresent()) {
      hops.add(passed(Hop.RELAY, relay.get() + " admits this site"));
    } else if (called.isPresent()) {
      hops.add(passed(Hop.TCP, "connected to " + called.get()));
    } else {
      String how =
          here.address()
              .map(own -> "site " + there.name() + " has called " + own)
              .orElse("connected over loopback");
      hops.add(passed(Hop.TCP, how));
    }
    hops.add(passed(Hop.TLS, "both have the same key"));
    hops.add(passed(Hop.LINK, "messages cross in both directions"));
    return hops;
  }

  private boolean lookUp(String host, Optional<Proxy> fallback, Hops hops) {
    try {
      String found = InetAddress.getByName(host).getHostAddress();
      hops.add(
          passed(Hop.LOOKUP, found.equals(host) ? host + " needs none" : host + " is " + found));
      return true;
    } catch (UnknownHostException e) {
      if (fallback.isPresent()) {
        hops.add(passed(Hop.LOOKUP, host + " is left to the proxy " + fallback.get()));
      } else {
        fail(
            hops,
            Hop.LOOKUP,
            host + " is an unknown host here; check the name, or give its address");
      }
      return false;
    }
  }

  private void reach(Proxy proxy, Hops hops) {
    try (Socket socket = new Socket(java.net.Proxy.NO_PROXY)) {
      Address address = proxy.address();
      socket.connect(new InetSocketAddress(address.host(), address.port()), PROXY_PATIENCE_MS);
      hops.add(passed(Hop.PROXY, proxy + " takes calls"));
    } catch (IOException e) {
      fail(hops, Hop.PROXY, "the proxy " + proxy + " cannot be reached: " + e.getMessage());
    }
  }

  private Hop passed(String name, String detail) {
    return new Hop(here.name(), name, there.name(), true, detail);
  }

  private void fail(Hops hops, String name, String problem) {
    hops.fail(here.name(), name, there.name(), problem);
  }
}
