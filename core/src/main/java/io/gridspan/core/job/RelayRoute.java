package io.gridspan.core.job;

/** Where the sites of a job that have no address meet. */
public record RelayRoute(Address address, RelayTicket ticket) {}
