package io.gridspan.core.agent;

import io.gridspan.core.Texts;
import io.gridspan.core.job.Address;
import io.gridspan.core.job.Mpi;
import io.gridspan.core.job.PortRange;
import io.gridspan.core.job.SlurmOptions;
import io.gridspan.core.job.Words;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/**
 * How a site builds and starts jobs, as its owner has set it. Empty text stands for the default.
 *
 * @param setup lines of bash that run before each build and job, such as {@code module load}
 * @param mpi openmpi or mpich, for jobs that name none
 * @param launcher replaces mpiexec, as {@code gridspan run --launcher} does
 * @param unconfined whether jobs run without bubblewrap even where it works
 * @param sandboxPaths further folders that confined jobs may read
 * @param host where other sites can call this one; without it, the site only dials out
 * @param ports FIRST-LAST, for those calls
 * @param silenceSeconds how long a link may be down or silent before the job ends; 0 for 60
 */
public record SiteSettings(
    Scheduler scheduler,
    String setup,
    String mpi,
    String cc,
    String cxx,
    String fc,
    String launcher,
    boolean unconfined,
    List<String> sandboxPaths,
    String host,
    String ports,
    String rankInterface,
    String rankPorts,
    int silenceSeconds,
    SlurmOptions slurm) {
  public static final int DEFAULT_SILENCE_SECONDS = 60;

  /** Heartbeats go out once a second, and one may be late. */
  public static final int MIN_SILENCE_SECONDS = 3;

  private static final int MAX_SILENCE_SECONDS = 24 * 3600;

  public static final SiteSettings DEFAULT =
      new SiteSettings(
          Scheduler.LOCAL,
          "",
          "",
          "",
          "",
          "",
          "",
          false,
          List.of(),
          "",
          "",
          "",
          "",
          0,
          SlurmOptions.NONE);

  /** What gives a job its processors. */
  public enum Scheduler {
    LOCAL,
    SLURM
  }

  public SiteSettings {
    scheduler = Objects.requireNonNullElse(scheduler, Scheduler.LOCAL);
    setup = Texts.lines(setup, "the set-up lines", 65_536);
    mpi = Mpi.idOrEmpty(mpi);
    cc = command(cc, "the C compiler");
    cxx = command(cxx, "the C++ compiler");
    fc = command(fc, "the Fortran compiler");
    launcher = command(launcher, "the launcher");
    sandboxPaths = Texts.list(sandboxPaths, "the list of readable folders", 64);
    for (String path : sandboxPaths) {
      Texts.require(
          Texts.line(path, "a readable folder", 1024).equals(path) && path.startsWith("/"),
          "a readable folder needs its absolute path, not '" + path + "'");
    }
    host = Texts.line(host, "the host", 255);
    if (!host.isEmpty()) {
      Address.parse(host + ":1");
    }
    ports = ports(ports);
    rankInterface = Texts.line(rankInterface, "the interface for ranks", 100);
    rankPorts = ports(rankPorts);
    if (silenceSeconds != 0) {
      Texts.number(
          silenceSeconds,
          "the longest outage in seconds",
          MIN_SILENCE_SECONDS,
          MAX_SILENCE_SECONDS);
    }
    slurm = Objects.requireNonNullElse(slurm, SlurmOptions.NONE);
  }

  public Duration silence() {
    return Duration.ofSeconds(silenceSeconds == 0 ? DEFAULT_SILENCE_SECONDS : silenceSeconds);
  }

  private static String command(String text, String field) {
    String line = Texts.line(text, field, 4096);
    Words.split(line);
    return line;
  }

  private static String ports(String text) {
    String line = Texts.line(text, "a range of ports", 11);
    return line.isEmpty() ? line : PortRange.parse(line).toString();
  }
}
