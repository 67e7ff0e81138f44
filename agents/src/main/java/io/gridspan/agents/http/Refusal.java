package io.gridspan.agents.http;

import java.io.IOException;

/** An answer that says no. Any other IOException means that there was no answer. */
public final class Refusal extends IOException {
  private final int status;
  private final boolean fromPortal;

  Refusal(int status, String detail, boolean fromPortal) {
    super(detail);
    this.status = status;
    this.fromPortal = fromPortal;
  }

  public int status() {
    return status;
  }

  /** Whether the portal itself said so, and not a proxy in front of it or some other server. */
  public boolean isFromPortal() {
    return fromPortal;
  }

  /**
   * As {@link #mayPass}, for an address at which the portal has answered before. Some proxies give
   * 404 or 403 for a server that is away; only their limit on size will stay.
   */
  public static boolean mayPassAtKnownAddress(IOException failure) {
    return mayPass(failure)
        || (failure instanceof Refusal no && !no.fromPortal && no.status != 413);
  }

  /** Whether the same request may succeed later, as when a proxy answers for an absent portal. */
  public static boolean mayPass(IOException failure) {
    return !(failure instanceof Refusal no)
        || no.status == 408
        || no.status == 429
        || (no.status >= 500 && no.status != 507);
  }
}
