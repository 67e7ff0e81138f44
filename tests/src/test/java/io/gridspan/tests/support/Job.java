package io.gridspan.tests.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;

/** A line of {@code gridspan run}, to start whole or site by site. */
public final class Job {
  private final Workspace here;
  private final List<Object> options = new ArrayList<>();
  private final List<Object> program = new ArrayList<>();
  private int ranks;

  Job(Workspace here, String sites) {
    this.here = here;
    for (String site : sites.split(" ")) {
      String[] fields = site.split("[:@]");
      ranks += Integer.parseInt(fields[1]);
      with("--site", site);
      for (Mpi mpi : Mpi.values()) {
        if (mpi.prefix().isPresent() && List.of(fields).contains(mpi.toString())) {
          with("--mpicc", fields[0] + "=" + mpi.tool("mpicc"));
          with("--launcher", fields[0] + "=" + mpi.tool("mpiexec"));
        }
      }
    }
  }

  public Job with(Object... words) {
    options.addAll(List.of(words));
    return this;
  }

  public Job running(Object... words) {
    program.addAll(List.of(words));
    return this;
  }

  public int ranks() {
    return ranks;
  }

  /** Starts every site. */
  public Command whole() {
    return line("--stats", "stats.json");
  }

  public Command as(String site) {
    return as(site, "key");
  }

  public Command as(String site, String keyName) {
    return line("--as", site, "--key", here.key(keyName), "--stats", site + "-stats.json");
  }

  /** Runs the whole job, and checks the program's rank count and that bytes crossed. */
  public Result pass() {
    return passed(whole().run());
  }

  public Result passed(Result result) {
    result.passedOn(ranks);
    assertSpanned();
    return result;
  }

  public void assertSpanned() {
    assertThat(Link.parse(here.read("stats.json"))).anyMatch(link -> link.payloadBytes() > 0);
  }

  /** Checks a job started site by site, whose rank 0 is at the site named first here. */
  public Result passed(String firstSite, Running first, Running... others) {
    Result result = first.finish().passedOn(ranks);
    for (Running other : others) {
      assertThat(other.finish().succeeded().out()).doesNotContain(": ok on ");
    }
    assertThat(Link.parse(here.read(firstSite + "-stats.json")))
        .anyMatch(link -> link.payloadBytes() > 0);
    return result;
  }

  private Command line(Object... more) {
    return here.gridspan("run").add(options.toArray()).add(more).add("--").add(program.toArray());
  }
}
