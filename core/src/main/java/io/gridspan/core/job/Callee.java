package io.gridspan.core.job;

import java.util.Optional;

/**
 * What one site calls to be linked with another: that site, or the relay.
 *
 * @param ticket present if the address is the relay's
 */
public record Callee(Address address, Optional<RelayTicket> ticket) {
  /** Empty if the first site waits to be called. */
  public static Optional<Callee> of(Site here, Site there, Optional<RelayRoute> relay) {
    if (relay.isPresent() && relay.get().carries(here, there)) {
      return Optional.of(new Callee(relay.get().address(), Optional.of(relay.get().ticket())));
    }
    return there
        .address()
        .filter(address -> here.address().isEmpty() || leads(here.name(), there.name()))
        .map(address -> new Callee(address, Optional.empty()));
  }

  /**
   * Whether the first site acts as the caller where either could. The names decide, not the order,
   * so that sites whose lists differ still meet and can say so.
   */
  public static boolean leads(String here, String there) {
    return here.compareTo(there) > 0;
  }

  public Optional<Address> relay() {
    return ticket.map(present -> address);
  }
}
