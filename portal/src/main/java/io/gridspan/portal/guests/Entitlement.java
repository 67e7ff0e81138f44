package io.gridspan.portal.guests;

import io.gridspan.core.guest.GuestMessage;
import java.util.Optional;

/**
 * What a socket may attach.
 *
 * @param secret if only one stream is open to it, that stream's
 */
record Entitlement(int ranks, Optional<String> secret) {
  static final Entitlement INVITED = new Entitlement(1, Optional.empty());

  boolean covers(GuestMessage.Attach attach) {
    return attach.ranks() == ranks && secret.map(attach.secret()::equals).orElse(true);
  }

  @Override
  public String toString() {
    return "an entitlement to " + ranks + " ranks";
  }
}
