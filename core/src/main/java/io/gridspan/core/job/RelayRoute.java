package io.gridspan.core.job;

import java.util.Set;

/**
 * Where the sites of a job that have no address meet.
 *
 * @param chosen the pairs of sites, by name, that meet there even if one has an address
 */
public record RelayRoute(Address address, RelayTicket ticket, Set<Set<String>> chosen) {
  public RelayRoute(Address address, RelayTicket ticket) {
    this(address, ticket, Set.of());
  }

  /** Whether the link between two sites goes through the relay. */
  public boolean carries(Site one, Site other) {
    return (one.address().isEmpty() && other.address().isEmpty())
        || chosen.contains(Set.of(one.name(), other.name()));
  }
}
