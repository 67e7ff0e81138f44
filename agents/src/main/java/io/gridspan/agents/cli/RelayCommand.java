package io.gridspan.agents.cli;

import io.gridspan.core.job.Address;
import io.gridspan.core.job.RelayKey;
import io.gridspan.gateway.launch.NativeCode;
import io.gridspan.gateway.net.Network;
import io.gridspan.gateway.relay.Relay;
import io.gridspan.gateway.relay.RelayLimits;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code gridspan relay}. */
@Command(
    name = "relay",
    description = "Lets sites without an address meet, and forwards bytes that it cannot read.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
final class RelayCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(
      names = "--listen",
      required = true,
      paramLabel = "HOST:PORT",
      description = "Where to listen. Host 0.0.0.0 is every interface, and port 0 any free port.")
  private String listen;

  @Option(
      names = "--key",
      required = true,
      paramLabel = "FILE.relay",
      description = "The relay's key from 'gridspan keygen'.")
  private Path keyFile;

  @Override
  public Integer call() {
    Address address;
    RelayKey key;
    try {
      address =
          listen.endsWith(":0")
              ? new Address(Address.parse(listen + "1").host(), 0)
              : Address.parse(listen);
      key = RelayKey.read(keyFile);
    } catch (IllegalArgumentException | IOException e) {
      throw new ParameterException(spec.commandLine(), e.getMessage());
    }
    CompletableFuture<Integer> stopped = new CompletableFuture<>();
    Interrupts.handle((status, cause) -> stopped.complete(0));
    Network network = new Network("relay", NativeCode.prefersEpoll(System.getenv()));
    try (Relay relay = new Relay(key, RelayLimits.STANDARD, network, this::say)) {
      int port = relay.listen(Network.toBind(address));
      say("the relay listens at " + new Address(address.host(), port));
      return stopped.join();
    } catch (IOException e) {
      say(
          "cannot listen at %s: %s; give an address of this host, and a free port"
              .formatted(address, e.getMessage()));
      return 1;
    }
  }

  private void say(String message) {
    spec.commandLine().getErr().println("gridspan: " + message);
  }
}
