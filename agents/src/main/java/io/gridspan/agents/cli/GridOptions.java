package io.gridspan.agents.cli;

import static io.gridspan.core.Texts.require;

import io.gridspan.core.agent.SiteSettings;
import io.gridspan.core.job.Address;
import io.gridspan.core.job.JobKey;
import io.gridspan.core.job.PortRange;
import io.gridspan.core.job.RelayRoute;
import io.gridspan.core.job.Site;
import io.gridspan.core.job.SitePairs;
import io.gridspan.core.job.Sites;
import io.gridspan.core.job.Words;
import io.gridspan.core.proxy.ProxySettings;
import io.gridspan.gateway.launch.Listeners;
import io.gridspan.gateway.launch.SiteTools;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The options of {@code gridspan run} and {@code probe} that say which sites there are, how they
 * reach each other, and how each starts ranks. A wrong one is an exception.
 */
final class GridOptions {
  private static final int MAX_SECONDS = 30 * 24 * 3600;
  private static final int MAX_NAME_CHARS = 200;

  @Option(
      names = "--site",
      paramLabel = "SITE",
      description = {
        "NAME:RANKS[:MPI][@HOST:PORT], once per site, in the order of their ranks. MPI is openmpi"
            + " or mpich; by default the one that PROGRAM links, else the one on PATH. A site"
            + " without an address dials those that have one."
      })
  private List<String> sites = new ArrayList<>();

  @Option(
      names = "--as",
      paramLabel = "NAME",
      description = "Start only this site; run the same line at each of the others. Needs --key.")
  private @Nullable String only;

  @Option(names = "--key", paramLabel = "FILE", description = "The key from 'gridspan keygen'.")
  private @Nullable Path keyFile;

  @Option(
      names = "--relay",
      paramLabel = "HOST:PORT",
      description = "The 'gridspan relay' at which sites without an address meet. Needs --key.")
  private @Nullable String relay;

  @Option(
      names = "--via-relay",
      paramLabel = "A,B|all",
      description =
          "Send the link between two sites, or every link, through --relay even if they have"
              + " addresses. Repeatable, and the same at every site.")
  private List<String> viaRelay = new ArrayList<>();

  @Option(
      names = "--proxy",
      paramLabel = "URL|none",
      description =
          "Call the other sites and the relay through http://HOST:PORT or socks5://HOST:PORT"
              + " (default: GRIDSPAN_PROXY, which may hold a password).")
  private @Nullable String proxy;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "Tells this run from others that use the same key.")
  private String name = "";

  @Option(
      names = "--wait",
      paramLabel = "TIME",
      description =
          "How long to wait for the other sites, as 90s, 5m or in seconds (default:"
              + " ${DEFAULT-VALUE}).")
  private String wait = "5m";

  @Option(
      names = "--silence",
      paramLabel = "TIME",
      description =
          "How long a link may be down or silent before the job ends (default: ${DEFAULT-VALUE}).")
  private String silence = SiteSettings.DEFAULT_SILENCE_SECONDS + "s";

  @Option(
      names = "--launcher",
      paramLabel = "SITE=COMMAND",
      description =
          "Replaces the site's mpiexec, as in 'a=srun --mpi=pmi2'. {ranks} stands for the number"
              + " of ranks; without it, '-n RANKS' is appended.")
  private List<String> launchers = new ArrayList<>();

  @Option(
      names = "--launcher-args",
      paramLabel = "SITE=ARGS",
      description = "Further arguments for the site's launcher, as in 'a=--hostfile hosts'.")
  private List<String> launcherArgs = new ArrayList<>();

  @Option(
      names = "--mpicc",
      paramLabel = "SITE=COMMAND",
      description = "The site's MPI compiler, with which libgridspan is built.")
  private List<String> compilers = new ArrayList<>();

  @Option(
      names = "--bind",
      paramLabel = "HOST:PORT",
      description = "With --as: listen here, behind the address that the other sites call.")
  private @Nullable String bind;

  @Option(
      names = "--rank-interface",
      paramLabel = "NAME",
      description = "The interface or address at which ranks on other nodes reach the gateway.")
  private @Nullable String rankInterface;

  @Option(
      names = "--rank-ports",
      paramLabel = "FIRST-LAST",
      description = "The ports that the gateway may take for those ranks.")
  private @Nullable String rankPorts;

  Sites sites() {
    require(!sites.isEmpty(), "name the sites, as in --site a:2 --site b:2");
    return Sites.parse(sites.toArray(new String[0]));
  }

  /** The one site that starts here; empty if all do. */
  Optional<String> only() {
    return Optional.ofNullable(only);
  }

  String name() {
    require(
        name.length() <= MAX_NAME_CHARS && name.chars().noneMatch(Character::isISOControl),
        "--name takes up to " + MAX_NAME_CHARS + " printable characters");
    return name;
  }

  JobKey key() throws IOException {
    require(
        only == null || keyFile != null,
        "--as needs --key; make a key with 'gridspan keygen FILE' and copy it to every site");
    require(
        relay == null || keyFile != null,
        "--relay needs --key, naming the FILE whose FILE.relay the relay was started with");
    return keyFile == null ? JobKey.generate() : JobKey.read(keyFile);
  }

  Optional<RelayRoute> relay(JobKey key) {
    require(relay != null || viaRelay.isEmpty(), "--via-relay needs --relay HOST:PORT");
    return Optional.ofNullable(relay).map(address -> route(Address.parse(address), key, sites()));
  }

  Duration patience() {
    return timeout("--wait", wait, 1);
  }

  Duration silence() {
    return timeout("--silence", silence, SiteSettings.MIN_SILENCE_SECONDS);
  }

  Listeners listeners() {
    return new Listeners(
        Optional.ofNullable(bind).map(Address::parse),
        Optional.ofNullable(rankInterface),
        rankPorts == null ? PortRange.ANY : PortRange.parse(rankPorts));
  }

  ProxySettings proxies(Map<String, String> environment) {
    return proxy == null
        ? ProxySettings.of(environment)
        : ProxySettings.ofOption(proxy, environment);
  }

  /** For the sites that have a tool of their own, or one of these values of {@code --command}. */
  Map<String, SiteTools> tools(List<String> commands) {
    Map<String, List<String>> launcher = bySite("--launcher", launchers);
    Map<String, List<String>> arguments = bySite("--launcher-args", launcherArgs);
    Map<String, List<String>> mpicc = bySite("--mpicc", compilers);
    Map<String, List<String>> own = bySite("--command", commands);
    Map<String, SiteTools> tools = new HashMap<>();
    for (Map<String, List<String>> option : List.of(launcher, arguments, mpicc, own)) {
      for (String site : option.keySet()) {
        tools.put(
            site,
            new SiteTools(
                launcher.getOrDefault(site, List.of()),
                arguments.getOrDefault(site, List.of()),
                mpicc.getOrDefault(site, List.of()),
                own.getOrDefault(site, List.of())));
      }
    }
    return tools;
  }

  /** Sites that all start here need not agree on a room, and so can have one to themselves. */
  private RelayRoute route(Address address, JobKey key, Sites parsed) {
    String room = only == null ? UUID.randomUUID().toString() : "run " + name;
    List<String> names = parsed.list().stream().map(Site::name).toList();
    return new RelayRoute(address, key.relayKey().ticket(room), SitePairs.parse(viaRelay, names));
  }

  private static Map<String, List<String>> bySite(String option, List<String> values) {
    Map<String, List<String>> bySite = new HashMap<>();
    for (String value : values) {
      int equals = value.indexOf('=');
      List<String> words = equals < 1 ? List.of() : Words.split(value.substring(equals + 1));
      require(
          !words.isEmpty(), option + " takes a site's name, '=' and words, not '" + value + "'");
      String site = value.substring(0, equals);
      require(bySite.put(site, words) == null, option + " is given twice for site " + site);
    }
    return bySite;
  }

  private static Duration timeout(String option, String text, int leastSeconds) {
    int seconds = TimeSpans.timeout(option, text);
    require(
        seconds >= leastSeconds && seconds <= MAX_SECONDS,
        option + " takes a time from " + leastSeconds + "s to 30d, not '" + text + "'");
    return Duration.ofSeconds(seconds);
  }
}
