package io.gridspan.agents.cli;

import static io.gridspan.core.Texts.require;

import io.gridspan.core.job.JobKey;
import io.gridspan.core.job.Placement;
import io.gridspan.core.job.Site;
import io.gridspan.core.job.Sites;
import io.gridspan.core.proxy.ProxySettings;
import io.gridspan.gateway.files.FileSettings;
import io.gridspan.gateway.launch.RunRequest;
import io.gridspan.gateway.launch.SiteTools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options of {@code gridspan run}, and the checks that turn them into a request. */
final class RunOptions {
  @Mixin private GridOptions grid = new GridOptions();

  @Option(
      names = "--placement",
      paramLabel = "FILE",
      description =
          "Which site has which ranks, in lines such as 'a: 0-3,8', as 'gridspan predict' suggests."
              + " The same at every site.")
  private @Nullable Path placement;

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

  @Mixin private CompressOption compress = new CompressOption();

  @Option(
      names = "--stats",
      paramLabel = "FILE",
      description = "Write what crossed each link, as JSON.")
  private @Nullable Path statsFile;

  @Mixin private FileOptions files = new FileOptions();

  @Parameters(
      paramLabel = "PROGRAM [ARG...]",
      hideParamSyntax = true,
      description = "{site} and {mpi} in them are replaced at each site.")
  private List<String> command = new ArrayList<>();

  /** For a command that brings its own program, and leaves all else as it is by default. */
  static RunOptions of(GridOptions grid, String program) {
    RunOptions options = new RunOptions();
    options.grid = grid;
    options.command = List.of(program);
    return options;
  }

  Optional<Path> statsFile() {
    return Optional.ofNullable(statsFile);
  }

  /** Both exceptions mean a wrong call, and carry a message for the user. */
  RunRequest toRequest(Path directory, Map<String, String> environment) throws IOException {
    Sites parsed = grid.sites();
    Map<String, SiteTools> tools = grid.tools(commands);
    List<String> common = commonCommand(parsed, tools);
    require(
        placement == null || !separate,
        "--placement does not go with --separate-worlds, where each site numbers its own ranks");
    Map<String, String> forRanks = new HashMap<>(environment);
    forRanks.keySet().removeAll(ProxySettings.VARIABLES);
    JobKey key = grid.key();
    return new RunRequest(
        placement == null ? Placement.inOrder(parsed) : Placement.read(placement, parsed),
        grid.relay(key),
        grid.only(),
        separate,
        key,
        grid.name(),
        compress.isOn(),
        grid.patience(),
        grid.silence(),
        grid.listeners(),
        grid.proxies(environment),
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
        grid.only().map(List::of).orElse(parsed.list().stream().map(Site::name).toList());
    for (String site : started) {
      require(
          !tools.getOrDefault(site, SiteTools.DEFAULT).command().isEmpty(),
          "site %s has no program; add --command '%s=PROGRAM', or name one after --"
              .formatted(site, site));
    }
    return tools.getOrDefault(started.get(0), SiteTools.DEFAULT).command();
  }

  private FileSettings fileSettings(Sites parsed, Path directory, Map<String, String> environment) {
    FileSettings settings =
        files.toSettings(parsed, grid.only().orElse(null), directory, environment);
    require(
        !separate || (settings.stageIn().isEmpty() && settings.stageOut().isEmpty()),
        "--stage-in and --stage-out do not go with --separate-worlds, where the home site may be"
            + " absent when another starts or ends");
    return settings;
  }
}
