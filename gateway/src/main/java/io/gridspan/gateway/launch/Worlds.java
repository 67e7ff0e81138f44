package io.gridspan.gateway.launch;

import io.gridspan.core.job.Outcome;
import io.gridspan.gateway.site.Gateway;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** The separate worlds of this process. It names each failure when it happens, and only once. */
final class Worlds {
  private final Consumer<String> log;
  private final Set<String> named = new HashSet<>();
  private int status;

  Worlds(Consumer<String> log) {
    this.log = log;
  }

  void follow(List<Gateway> gateways) {
    for (Gateway gateway : gateways) {
      gateway.ownOutcome().thenAccept(this::note);
      gateways.stream().filter(other -> !other.equals(gateway)).forEach(gateway::runsBeside);
    }
  }

  /** After all have ended: the status of the first to fail, with nothing left to say. */
  synchronized Outcome conclude(List<Gateway> gateways) {
    gateways.forEach(gateway -> note(gateway.report().join().outcome()));
    return new Outcome(status, "");
  }

  private synchronized void note(Outcome outcome) {
    status = status == 0 ? outcome.status() : status;
    if (!outcome.message().isEmpty() && named.add(outcome.message())) {
      log.accept(outcome.message());
    }
  }
}
