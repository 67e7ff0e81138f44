package io.gridspan.core.job;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Admission to the room of a relay in which one job's sites meet.
 *
 * @param room no secret: it crosses the network as it is
 */
public record RelayTicket(String room, String secret) {
  /** Shows that one holds the ticket, without giving it away. */
  public byte[] prove(String purpose, byte[] challenge) {
    return Keys.sign(secret.getBytes(UTF_8), purpose, challenge);
  }

  @Override
  public String toString() {
    return "a ticket for room " + room;
  }
}
