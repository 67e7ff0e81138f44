package io.gridspan.gateway.site;

import io.gridspan.core.job.Outcome;
import io.gridspan.gateway.files.FileService;
import io.gridspan.gateway.files.FileSettings;
import io.gridspan.gateway.files.Staging;
import io.gridspan.gateway.link.LinkSettings;
import io.gridspan.gateway.net.Network;
import io.gridspan.gateway.wire.Router;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A gateway's file service and staging, which it has only once it is told to serve files. */
final class ServedFiles implements AutoCloseable {
  private final LinkSettings settings;
  private final Network network;
  private final Router router;
  private volatile @Nullable FileService service;
  private volatile @Nullable Staging staging;

  ServedFiles(LinkSettings settings, Network network, Router router) {
    this.settings = settings;
    this.network = network;
    this.router = router;
  }

  Staging serve(FileSettings how, Consumer<Outcome> onFailure, Consumer<String> log) {
    var wiring = new FileService.Wiring(router, network::execute, onFailure, log);
    FileService ownService = new FileService(how, settings.sites(), settings.self(), wiring);
    Staging ownStaging = new Staging(how, settings.name(), settings.self(), ownService);
    network.execute(() -> router.addFiles(ownService));
    service = ownService;
    staging = ownStaging;
    return ownStaging;
  }

  Optional<FileService> service() {
    return Optional.ofNullable(service);
  }

  Optional<Staging> staging() {
    return Optional.ofNullable(staging);
  }

  /** Passes the ranks' outcome on, on the network's thread, once nobody needs this site's files. */
  void afterRanks(Outcome outcome, Consumer<Outcome> then) {
    Staging ownStaging = staging;
    FileService ownService = service;
    if (settings.separate() && ownService != null) {
      // Other worlds may still need the files that this site has published.
      ownService.afterRanks().thenRunAsync(() -> then.accept(outcome), network::execute);
    } else if (ownStaging == null
        || !ownStaging.afterRanks(outcome, end -> network.execute(() -> then.accept(end)))) {
      then.accept(outcome);
    }
  }

  @Override
  public void close() {
    staging().ifPresent(Staging::close);
    service().ifPresent(FileService::close);
  }
}
