package io.gridspan.gateway.launch;

import io.gridspan.core.job.Address;
import io.gridspan.core.job.PortRange;
import java.util.Optional;

/**
 * Where a site listens, if not where it would by itself.
 *
 * @param bind the local address behind the one that the other sites call
 * @param rankInterface the name or address of the interface on which other nodes reach the gateway
 * @param rankPorts the ports that it may take there
 */
public record Listeners(
    Optional<Address> bind, Optional<String> rankInterface, PortRange rankPorts) {}
