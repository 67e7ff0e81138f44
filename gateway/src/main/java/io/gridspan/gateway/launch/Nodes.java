package io.gridspan.gateway.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.job.Address;
import io.gridspan.core.job.PortRange;
import io.gridspan.core.job.Site;
import io.gridspan.gateway.site.Gateway;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Whether a site's ranks may run on other nodes, and at which addresses they find the gateway. */
public final class Nodes {
  private static final int MAX_ADDRESSES = 16;
  private static final List<String> ALLOCATION_VARIABLES =
      List.of(
          "SLURM_JOB_ID",
          "PBS_NODEFILE",
          "LSB_JOBID",
          "PE_HOSTFILE",
          "OAR_NODEFILE",
          "COBALT_NODEFILE",
          "LOADL_STEP_ID");
  private static final List<String> HOST_FILE_VARIABLES =
      List.of(
          "HYDRA_HOST_FILE",
          "I_MPI_HYDRA_HOST_FILE",
          "OMPI_MCA_orte_default_hostfile",
          "PRTE_MCA_prte_default_hostfile");

  private Nodes() {}

  static boolean inAllocation(Map<String, String> environment) {
    return !Collections.disjoint(environment.keySet(), ALLOCATION_VARIABLES);
  }

  /** If not, the gateway opens no TCP port for ranks at all. */
  static boolean mayBeSeveral(RunRequest request, Site site) {
    SiteTools tools = request.toolsOf(site);
    return !tools.launcher().isEmpty()
        || !tools.launcherArgs().isEmpty()
        || request.listeners().rankInterface().isPresent()
        || request.listeners().rankPorts().first() != 0
        || namesOthers(request.environment());
  }

  /** Whether the environment tells a launcher of other nodes. */
  public static boolean namesOthers(Map<String, String> environment) {
    return inAllocation(environment)
        || !Collections.disjoint(environment.keySet(), HOST_FILE_VARIABLES);
  }

  /** Opens the gateway's TCP port for ranks, and returns the addresses that lead to it. */
  public static List<Address> listenForRanks(Gateway gateway, Listeners listeners)
      throws LaunchException {
    Optional<InetAddress> chosen =
        listeners.rankInterface().isPresent()
            ? Optional.of(addressOf(listeners.rankInterface().get()))
            : Optional.empty();
    PortRange ports = listeners.rankPorts();
    String problem = "";
    for (int port = ports.first(); port <= ports.last(); port++) {
      try {
        int bound = gateway.listenForRanks(new InetSocketAddress(chosen.orElse(null), port));
        List<InetAddress> hosts = chosen.isPresent() ? List.of(chosen.get()) : ownAddresses();
        return hosts.stream()
            .map(host -> new Address(NetUtil.toAddressString(host), bound))
            .toList();
      } catch (IOException e) {
        problem = String.valueOf(e.getMessage());
      }
    }
    throw new LaunchException(
        "cannot listen for ranks on %s: %s; change the rank ports or the rank interface"
            .formatted(ports.first() == 0 ? "any port" : "port " + ports, problem));
  }

  /** The name that gethostname gives, without asking a name server. */
  public static String hostName() {
    try {
      return new String(Files.readAllBytes(Path.of("/proc/sys/kernel/hostname")), UTF_8).strip();
    } catch (IOException e) {
      return "localhost";
    }
  }

  private static InetAddress addressOf(String nameOrAddress) throws LaunchException {
    InetAddress literal = NetUtil.createInetAddressFromIpAddressString(nameOrAddress);
    if (literal != null) {
      return literal;
    }
    try {
      NetworkInterface named = NetworkInterface.getByName(nameOrAddress);
      List<InetAddress> addresses = named == null ? List.of() : reachable(Stream.of(named));
      if (!addresses.isEmpty()) {
        return addresses.get(0);
      }
    } catch (SocketException e) {
      throw new LaunchException("cannot list the network interfaces: " + e.getMessage());
    }
    throw new LaunchException(
        "this host has no interface " + nameOrAddress + " with an address; see 'ip address'");
  }

  private static List<InetAddress> ownAddresses() throws SocketException {
    List<NetworkInterface> up = new ArrayList<>();
    for (NetworkInterface each : NetworkInterface.networkInterfaces().toList()) {
      if (each.isUp()) {
        up.add(each);
      }
    }
    return reachable(up.stream());
  }

  /** The likeliest first: IPv4 before IPv6, and loopback last. */
  private static List<InetAddress> reachable(Stream<NetworkInterface> interfaces) {
    return interfaces
        .flatMap(NetworkInterface::inetAddresses)
        .filter(address -> address instanceof Inet4Address || !address.isLinkLocalAddress())
        .sorted(
            Comparator.comparing(InetAddress::isLoopbackAddress)
                .thenComparing(address -> !(address instanceof Inet4Address)))
        .limit(MAX_ADDRESSES)
        .toList();
  }
}
