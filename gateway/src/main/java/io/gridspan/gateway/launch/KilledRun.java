package io.gridspan.gateway.launch;

import io.gridspan.core.job.Address;
import io.gridspan.gateway.link.Obituary;
import io.gridspan.gateway.net.Network;
import io.gridspan.gateway.tls.JobTls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Optional;

/** What is left to do for a site that was started by itself, and whose process was killed. */
public final class KilledRun {
  private KilledRun() {}

  public static void tellOtherSites(RunRequest request, int recordedAt) throws IOException {
    String name = request.only().orElseThrow();
    int self = request.sites().indexOf(name);
    Optional<Address> local = request.listeners().bind().or(request.sites().get(self)::address);
    Optional<InetSocketAddress> listener =
        local.isEmpty() ? Optional.empty() : Optional.of(Network.toBind(local.get()));
    JobTls tls = new JobTls(request.key(), NativeCode.prefersBoringSsl(request.environment()));
    try (Network network = new Network(name, true, request.proxies())) {
      new Obituary(request.linksOf(self, recordedAt), network, tls).deliver(listener);
    }
  }
}
