package io.gridspan.agents.cli;

import static io.gridspan.core.Texts.require;

import io.gridspan.agents.client.JobFiles;
import io.gridspan.core.api.JobRequest;
import io.gridspan.core.job.Placement;
import io.gridspan.core.job.Sites;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code gridspan submit} that describe the job. */
final class SubmitOptions {
  @Option(
      names = "--site",
      paramLabel = "SITE",
      description =
          "NAME:RANKS[:MPI], once per site, in the order of their ranks. MPI is openmpi or mpich.")
  private List<String> sites = new ArrayList<>();

  @Option(
      names = "--placement",
      paramLabel = "FILE",
      description = "Which site has which ranks, in lines such as 'a: 0-3,8'.")
  private @Nullable Path placement;

  @Option(
      names = "--program",
      paramLabel = "NAME",
      description =
          "A program that is installed at the sites, is among the files, or is made by their Makefile.")
  private String program = "";

  @Option(names = "--name", paramLabel = "NAME", description = "The job's name in the portal.")
  private String name = "";

  @Option(
      names = "--env",
      paramLabel = "NAME[=VALUE]",
      description = "A variable for the ranks; without a value, the one that it has here.")
  private List<String> variables = new ArrayList<>();

  @Option(names = "--stdin", paramLabel = "FILE", description = "The file that rank 0 reads.")
  private @Nullable Path stdin;

  @Option(
      names = "--flags",
      paramLabel = "FLAGS",
      description = "Compiler flags, for sources without a Makefile.")
  private String flags = "";

  @Option(
      names = "--time",
      paramLabel = "TIME",
      description = "The time limit: 90s, 1h30m, or as for sbatch, where a bare number is minutes.")
  private String time = "0";

  @Option(
      names = "--barrier",
      paramLabel = "TIME",
      description = "How long a site that is ready waits for the others (default: 1h).")
  private String barrier = "0";

  @Option(
      names = "--elastic",
      description = "Let portable nodes join the job; 'gridspan invite' prints their link.")
  private boolean elastic;

  @Option(
      names = "--machines-only",
      description = "As --elastic, but only for sites ('gridspan join'), so it need not be C.")
  private boolean machinesOnly;

  @Option(
      names = "--trace",
      description = "Record every MPI call and message; the trace enters the portal's repository.")
  private boolean trace;

  @Option(
      names = "--guest-patience",
      paramLabel = "TIME",
      description = "How long a guest may be silent before it counts as lost (default: 8s).")
  private @Nullable String guestPatience;

  @Mixin private CompressOption compress = new CompressOption();

  @Option(
      names = "--via-relay",
      paramLabel = "A,B|all",
      description = "Send the link between two sites, or every link, through the portal's relay.")
  private List<String> viaRelay = new ArrayList<>();

  @Option(
      names = "--mail",
      paramLabel = "WHEN",
      description = "When you get an e-mail at the end: always (default), failure or never.")
  private String mail = "always";

  @Mixin private ShareOptions shares = new ShareOptions();

  /** Returns the job without its files. An IllegalArgumentException means a wrong call. */
  JobRequest toRequest(JobFiles files, List<String> arguments, Map<String, String> caller) {
    require(!sites.isEmpty(), "name the sites, as in --site a:2 --site b:2");
    Sites parsed = Sites.parse(sites.toArray(new String[0]));
    require(
        !files.entries().isEmpty() || !program.isBlank(),
        "name the job's files, or with --program one that is installed at the sites");

    require(
        mail.matches("(?i)always|failure|never"),
        "--mail must be always, failure or never, not '" + mail + "'");
    return new JobRequest(
        name,
        parsed.list().stream().map(site -> shares.toRequest(site, parsed)).toList(),
        List.of(),
        program,
        arguments,
        environment(caller),
        flags,
        stdin == null ? "" : files.include(stdin),
        TimeSpans.limit("--time", time),
        TimeSpans.timeout("--barrier", barrier),
        !compress.isOn(),
        JobRequest.Mail.valueOf(mail.toUpperCase(Locale.ROOT)),
        elastic || machinesOnly,
        machinesOnly,
        guestPatienceSeconds(),
        trace,
        viaRelay,
        placement == null ? "" : Placement.read(placement, parsed).format());
  }

  private int guestPatienceSeconds() {
    if (guestPatience == null) {
      return 0;
    }
    require(elastic || machinesOnly, "--guest-patience needs --elastic");
    int seconds = TimeSpans.timeout("--guest-patience", guestPatience);
    require(
        seconds >= 2 && seconds <= JobRequest.MAX_GUEST_PATIENCE_SECONDS,
        "--guest-patience must be from 2s to 1h, not '" + guestPatience + "'");
    return seconds;
  }

  private Map<String, String> environment(Map<String, String> caller) {
    Map<String, String> environment = new HashMap<>();
    for (String variable : variables) {
      String[] parts = variable.split("=", 2);
      String value = parts.length == 2 ? parts[1] : caller.get(variable);
      require(value != null, "--env " + variable + " has no value, and none is set here");
      environment.put(parts[0], value);
    }
    return environment;
  }
}
