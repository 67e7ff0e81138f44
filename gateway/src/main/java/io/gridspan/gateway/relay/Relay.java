package io.gridspan.gateway.relay;

import io.gridspan.core.job.RelayKey;
import io.gridspan.gateway.net.Lobby;
import io.gridspan.gateway.net.Network;
import io.gridspan.gateway.net.ThrottledLog;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.function.Consumer;

/** A relay for any number of jobs. All its work happens on the thread of its network. */
public final class Relay implements AutoCloseable {
  private static final int NONCE_BYTES = 32;

  private final RelayKey key;
  private final Network network;
  private final Lobby lobby;
  private final Rooms rooms;
  private final SecureRandom random = new SecureRandom();

  /** Takes over the network, and closes it in the end. The log gets lines meant for the user. */
  public Relay(RelayKey key, RelayLimits limits, Network network, Consumer<String> log) {
    this.key = key;
    this.network = network;
    lobby =
        new Lobby(
            "the relay",
            limits.strangers(),
            limits.deadline(),
            new ThrottledLog(log, System::nanoTime));
    rooms = new Rooms(limits, new ThrottledLog(log, System::nanoTime));
  }

  /** Returns the port that was bound. */
  public int listen(InetSocketAddress address) throws IOException {
    return network.listen(
        address, channel -> new Guest(channel, key, lobby, rooms, nonce()).greet());
  }

  @Override
  public void close() {
    network.close();
  }

  private String nonce() {
    byte[] nonce = new byte[NONCE_BYTES];
    random.nextBytes(nonce);
    return HexFormat.of().formatHex(nonce);
  }
}
