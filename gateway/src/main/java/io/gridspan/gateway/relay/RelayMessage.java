package io.gridspan.gateway.relay;

/** What a site and a relay say to each other before the link's own bytes begin. */
sealed interface RelayMessage {
  /** A site's first words. */
  record Knock(Seat seat) implements RelayMessage {}

  /** The relay's first words: random hex digits. */
  record Challenge(String nonce) implements RelayMessage {}

  /** The site's answer to the challenge, in hex digits. */
  record Proof(String signature) implements RelayMessage {}

  /** The site is admitted, and the other has not come. Repeated as a heartbeat. */
  record Waiting() implements RelayMessage {}

  /** Every byte after this one is the other site's. */
  record Paired() implements RelayMessage {}

  /** The relay's last words. */
  record Refused(boolean mayRetry, String reason) implements RelayMessage {}
}
