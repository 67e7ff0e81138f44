package io.gridspan.agents.supervisor;

import io.gridspan.agents.sandbox.Enclosure;
import io.gridspan.agents.sandbox.Mount;
import io.gridspan.core.PrivateFiles;
import io.gridspan.core.agent.SiteSettings;
import io.gridspan.core.agent.Task;
import io.gridspan.core.job.Address;
import io.gridspan.core.job.JobKey;
import io.gridspan.core.job.PortRange;
import io.gridspan.core.job.RelayRoute;
import io.gridspan.core.job.Site;
import io.gridspan.core.job.SitePairs;
import io.gridspan.core.job.Sites;
import io.gridspan.core.proxy.ProxySettings;
import io.gridspan.gateway.archive.TraceFolder;
import io.gridspan.gateway.files.FileSettings;
import io.gridspan.gateway.guest.GuestDoor;
import io.gridspan.gateway.guest.GuestLog;
import io.gridspan.gateway.launch.Console;
import io.gridspan.gateway.launch.JobFile;
import io.gridspan.gateway.launch.LaunchException;
import io.gridspan.gateway.launch.Listeners;
import io.gridspan.gateway.launch.NativeCode;
import io.gridspan.gateway.launch.Nodes;
import io.gridspan.gateway.launch.SiteFiles;
import io.gridspan.gateway.link.LinkSettings;
import io.gridspan.gateway.link.Terms;
import io.gridspan.gateway.net.Network;
import io.gridspan.gateway.rank.RankCredentials;
import io.gridspan.gateway.site.Gateway;
import io.gridspan.gateway.tls.JobTls;
import io.gridspan.gateway.wire.Endpoints;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A part's gateway, listening for its ranks and perhaps for other sites. */
final class PartGateway implements AutoCloseable {
  /** From the order to start, which another site's agent may get late. */
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private static final String SOCKET = "gateway";

  private final Part part;
  private final RankCredentials credentials = new RankCredentials();
  private final LinkSettings links;
  private final Gateway gateway;
  private final Path nodeFolder;
  private final Console console;
  private final Map<String, String> environment;
  private final Optional<Visitor> visitor;
  private int port;
  private @Nullable GuestTunnel tunnel;

  PartGateway(
      Part part, Map<String, String> environment, Console console, Optional<TraceFolder> trace)
      throws LaunchException, IOException {
    this.part = part;
    this.console = console;
    this.environment = environment;
    Task.Meeting meeting = part.task().meeting();
    Optional<RelayRoute> relay = Optional.ofNullable(meeting.relay()).map(at -> route(part, at));
    links =
        new LinkSettings(
            part.placement(),
            relay,
            part.index(),
            "job " + part.task().job(),
            meeting.compress(),
            PATIENCE,
            part.task().settings().silence(),
            part.task().guests() != null,
            part.task().wantsTrace() ? 0 : Terms.NOT_RECORDED,
            false);
    Optional<Task.Visit> visit = Optional.ofNullable(part.task().visit());
    // A machine has no link to a site, and is not trusted with the job's key.
    JobKey key = visit.isPresent() ? JobKey.generate() : JobKey.parse(meeting.key());
    JobTls tls = new JobTls(key, NativeCode.prefersBoringSsl(environment));
    boolean epoll = NativeCode.prefersEpoll(environment);
    // The agent's variables, and not those of the set-up lines, which the job sees.
    Network network = new Network(links.name(), epoll, ProxySettings.of(System.getenv()));
    gateway =
        new Gateway(links, network, tls, credentials, trace.map(TraceFolder::spool), console::say);
    visitor = visit.map(task -> new Visitor(part, task, gateway, network));
    nodeFolder = SiteFiles.createFolder(environment, credentials);
    Files.createSymbolicLink(part.folder().nodeFolderLink(), nodeFolder);
  }

  Gateway gateway() {
    return gateway;
  }

  /** Present if the part is a machine that joins a running job. */
  Optional<Visitor> visitor() {
    return visitor;
  }

  /** Where other sites call, or 0. */
  int port() {
    return port;
  }

  Mount socketFolder() {
    return Mount.readOnly(nodeFolder, "socket");
  }

  /** Opens the sockets, and writes the job file that leads the keepers to them. */
  void listen(Enclosure enclosure, Path library, boolean otherNodes)
      throws LaunchException, IOException {
    Mount work = part.work();
    gateway.serveFiles(FileSettings.plain(work.outside(), enclosure.place(work), environment));
    SiteSettings settings = part.task().settings();
    String host = part.task().meeting().listenHost();
    if (!host.isEmpty() && links.sites().count() > 1) {
      try {
        port = gateway.listenForSites(ownAddress(host), ports(settings.ports()));
      } catch (IOException e) {
        throw new LaunchException(
            "cannot listen for other sites: "
                + e.getMessage()
                + "; the site's owner can give it more ports");
      }
    }
    gateway.listenForRanks(nodeFolder.resolve(SOCKET));
    Listeners forRanks =
        new Listeners(
            Optional.empty(),
            Optional.of(settings.rankInterface()).filter(name -> !name.isEmpty()),
            ports(settings.rankPorts()));
    List<Address> addresses = otherNodes ? Nodes.listenForRanks(gateway, forRanks) : List.of();
    Path socket = enclosure.place(socketFolder()).resolve(SOCKET);
    PrivateFiles.create(
        part.folder().jobFile(),
        new JobFile(credentials, links, library, socket, addresses, true).text());
  }

  /** Calls the other sites, and lets the ranks start. */
  void start(Map<String, String> addresses) {
    List<Site> sites = new ArrayList<>();
    for (Site site : links.sites().list()) {
      Optional<Address> address =
          Optional.ofNullable(addresses.get(site.name())).map(Address::parse);
      sites.add(new Site(site.name(), site.ranks(), Optional.empty(), address));
    }
    Task.Guests guests = part.task().guests();
    if (guests != null && part.index() == Endpoints.GUESTS_SITE) {
      openForGuests(guests);
    }
    gateway.connect(new Sites(sites), false);
    gateway.startKeepers();
  }

  /** Tells the job that a machine is gone. Only the first cause counts. */
  void detach(String cause) throws InterruptedException {
    if (visitor.isPresent()) {
      visitor.get().detach(cause);
    }
  }

  @Override
  public void close() throws IOException {
    try {
      detach("its site could not go on");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (tunnel != null) {
      tunnel.close();
    }
    gateway.close();
    Files.deleteIfExists(part.folder().jobFile());
  }

  private void openForGuests(Task.Guests guests) {
    GuestLog log =
        new GuestLog() {
          @Override
          public void print(boolean toErrors, String lines) {
            (toErrors ? console.err() : console.out())
                .printLine(lines.substring(0, lines.length() - 1));
          }

          @Override
          public void say(String message) {
            console.say(message);
          }
        };
    GuestDoor door = gateway.openForGuests(Duration.ofSeconds(guests.patienceSeconds()), log);
    URI portal = URI.create(part.assignment().portal());
    tunnel = new GuestTunnel(portal, part.task().job(), guests.secret(), door, console::say);
  }

  private static RelayRoute route(Part part, Task.Relay relay) {
    List<String> names = part.task().sites().stream().map(Task.Member::name).toList();
    return new RelayRoute(
        new Address(relay.host().isEmpty() ? portalHost(part) : relay.host(), relay.port()),
        relay.ticket(),
        SitePairs.parse(relay.chosen(), names));
  }

  private static String portalHost(Part part) {
    return Address.bare(URI.create(part.assignment().portal()).getHost());
  }

  /**
   * Null, for all of this host's, if the name is a router's or one that only this host resolves so.
   */
  private static @Nullable InetAddress ownAddress(String host) throws IOException {
    InetAddress address;
    try {
      address = Network.toBind(Address.parse(host + ":1")).getAddress();
    } catch (IOException knownOnlyOutside) {
      return null;
    }
    return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null
        ? address
        : null;
  }

  private static PortRange ports(String range) {
    return range.isEmpty() ? PortRange.ANY : PortRange.parse(range);
  }
}
