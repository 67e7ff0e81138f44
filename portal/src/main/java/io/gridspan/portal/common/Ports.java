package io.gridspan.portal.common;

import io.gridspan.core.job.Address;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;

/** Finds ports for the servers that the portal starts. */
public final class Ports {
  private Ports() {}

  /** Returns the port if it is free now, or any free one for port 0. */
  public static int free(String host, int port) throws IOException {
    try (ServerSocket socket = new ServerSocket()) {
      socket.setReuseAddress(true);
      socket.bind(new InetSocketAddress(InetAddress.getByName(host), port));
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new IOException(
          "cannot listen on " + new Address(host, port) + ": " + e.getMessage(), e);
    }
  }
}
