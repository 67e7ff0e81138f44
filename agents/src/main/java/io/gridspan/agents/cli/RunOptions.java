package io.gridspan.agents.cli;

import static io.gridspan.core.Texts.require;

import io.gridspan.core.agent.SiteSettings;
import io.gridspan.core.job.Address;
import io.gridspan.core.job.JobKey;
import io.gridspan.core.job.Placement;
import io.gridspan.core.job.PortRange;
import io.gridspan.core.job.RelayRoute;
import io.gridspan.core.job.Site;
import io.gridspan.core.job.SitePairs;
import io.gridspan.core.job.Sites;
import io.gridspan.core.job.Words;
import io.gridspan.core.proxy.ProxySettings;
import io.gridspan.gateway.files.FileSettings;
import io.gridspan.gateway.launch.Listeners;
import io.gridspan.gateway.launch.RunRequest;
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
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options of {@code gridspan run}, and the checks that turn them into a request. */
final class RunOptions {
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
      names = "--placement",
      paramLabel = "FILE",
      description =
          "Which site has which ranks, in lines such as 'a: 0-3,8', as 'gridspan predict' suggests."
              + " The same at every site.")
  private @Nullable Path placement;

  @Option(
      names = "--as",
      paramLabel = "NAME",
      description = "Start only this site; run the same line at each of the others. Needs --key.")
  private @Nullable String only;

  @Option(
      names = "--separate-worlds",
      description =
          "Each site keeps its own MPI_COMM_WORLD, and starts and ends by itself. The programs meet"
              + " through MPI_Comm_accept and MPI_Comm_connect.")
  private boolean separate;

  @Option(
      names = "--command",
      paramLabel = "SITE=COMMAND",
      description = "The site's own program and arguments, as in 'a=./ocean --steps 10'.")
  private List<String> commands = new ArrayList<>();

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

  @Mixin private CompressOption compress = new CompressOption();

  @Option(
      names = "--stats",
      paramLabel = "FILE",
      description = "Write what crossed each link, as JSON.")
  private @Nullable Path statsFile;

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

  @Mixin private FileOptions files = new FileOptions();

  @Parameters(
      paramLabel = "PROGRAM [ARG...]",
      hideParamSyntax = true,
      description = "{site} and {mpi} in them are replaced at each site.")
  private List<String> command = new ArrayList<>();

  /** For a command that brings its own program. */
  void setProgram(String program) {
    command = List.of(program);
  }

  Optional<Path> statsFile() {
    return Optional.ofNullable(statsFile);
  }

  /** Both exceptions mean a wrong call, and carry a message for the user. */
  RunRequest toRequest(Path directory, Map<String, String> environment) throws IOException {
    require(!sites.isEmpty(), "name the sites, as in --site a:2 --site b:2");
    Sites parsed = Sites.parse(sites.toArray(new String[0]));
    Map<String, SiteTools> tools = tools();
    List<String> common = commonCommand(parsed, tools);
    require(
        only == null || keyFile != null,
        "--as needs --key; make a key with 'gridspan keygen FILE' and copy it to every site");

    require(
        name.length() <= MAX_NAME_CHARS && name.chars().noneMatch(Character::isISOControl),
        "--name takes up to " + MAX_NAME_CHARS + " printable characters");
    require(
        relay == null || keyFile != null,
        "--relay needs --key, naming the FILE whose FILE.relay the relay was started with");
    require(relay != null || viaRelay.isEmpty(), "--via-relay needs --relay HOST:PORT");
    require(
        placement == null || !separate,
        "--placement does not go with --separate-worlds, where each site numbers its own ranks");
    Map<String, String> forRanks = new HashMap<>(environment);
    forRanks.keySet().removeAll(ProxySettings.VARIABLES);
    JobKey key = keyFile == null ? JobKey.generate() : JobKey.read(keyFile);
    return new RunRequest(
        placement == null ? Placement.inOrder(parsed) : Placement.read(placement, parsed),
        relay == null ? Optional.empty() : Optional.of(route(Address.parse(relay), key, parsed)),
        Optional.ofNullable(only),
        separate,
        key,
        name,
        compress.isOn(),
        timeout("--wait", wait, 1),
        timeout("--silence", silence, SiteSettings.MIN_SILENCE_SECONDS),
        new Listeners(
            Optional.ofNullable(bind).map(Address::parse),
            Optional.ofNullable(rankInterface),
            rankPorts == null ? PortRange.ANY : PortRange.parse(rankPorts)),
        proxy == null ? ProxySettings.of(environment) : ProxySettings.ofOption(proxy, environment),
        tools,
        common,
        fileSettings(parsed, directory, environment),
        forRanks);
  }

  /** Where every site has its own, that of the first to start here stands for the job. */
  private List<String> commonCommand(Sites parsed, Map<String, SiteTools> tools) {
    if (!command.isEmpty()) {
      return command;
    }
    require(!commands.isEmpty(), "name the program to run, after --");
    List<String> started =
        only == null ? parsed.list().stream().map(Site::name).toList() : List.of(only);
    for (String site : started) {
      require(
          !tools.getOrDefault(site, SiteTools.DEFAULT).command().isEmpty(),
          "site %s has no program; add --command '%s=PROGRAM', or name one after --"
              .formatted(site, site));
    }
    return tools.getOrDefault(started.get(0), SiteTools.DEFAULT).command();
  }

  private FileSettings fileSettings(Sites parsed, Path directory, Map<String, String> environment) {
    FileSettings settings = files.toSettings(parsed, only, directory, environment);
    require(
        !separate || (settings.stageIn().isEmpty() && settings.stageOut().isEmpty()),
        "--stage-in and --stage-out do not go with --separate-worlds, where the home site may be"
            + " absent when another starts or ends");
    return settings;
  }

  /** Sites that all start here need not agree on a room, and so can have one to themselves. */
  private RelayRoute route(Address address, JobKey key, Sites parsed) {
    String room = only == null ? UUID.randomUUID().toString() : "run " + name;
    List<String> names = parsed.list().stream().map(Site::name).toList();
    return new RelayRoute(address, key.relayKey().ticket(room), SitePairs.parse(viaRelay, names));
  }

  private Map<String, SiteTools> tools() {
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
