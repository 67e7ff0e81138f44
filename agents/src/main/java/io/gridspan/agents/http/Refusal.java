package io.gridspan.agents.http;

import java.io.IOException;

/** An answer that says no. Any other IOException means that there was no answer. */
public final class Refusal extends IOException {
  private final int status;

  Refusal(int status, String detail) {
    super(detail);
    this.status = status;
  }

  public int status() {
    return status;
  }

  /** Whether the same request may succeed later, as when a proxy answers for an absent portal. */
  public static boolean mayPass(IOException failure) {
    return !(failure instanceof Refusal no)
        || no.status == 408
        || no.status == 429
        || (no.status >= 500 && no.status != 507);
  }
}
