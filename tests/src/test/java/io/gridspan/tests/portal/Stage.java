package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.tests.support.Mpi;
import io.gridspan.tests.support.Programs;
import io.gridspan.tests.support.Result;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A folder from which a test directs the jobs of staged.c. They only read it, so they can stay in
 * their sandboxes: its files are their cues, and its pipe is a ledger of what they have done.
 */
final class Stage {
  private final Workspace here;
  private final String name;
  private final Running ledger;

  Stage(Workspace here, String name) {
    this.here = here;
    this.name = name;
    here.write(name + "/empty", "");
    for (Mpi mpi : Mpi.values()) {
      here.command("cp", Programs.builtFor(mpi, Programs.c("staged")), folder()).run().succeeded();
    }
    here.command("mkfifo", name + "/ledger").run().succeeded();
    // Open for writing too, so that it does not end with its first writer.
    ledger = here.command("sh", "-c", "exec cat <>" + name + "/ledger").start();
    here.atEnd(() -> ledger.handle().destroy());
  }

  Path folder() {
    return here.path(name);
  }

  String program() {
    return folder() + "/staged.{mpi}";
  }

  List<String> arguments(String job, int filesPerRank) {
    return List.of(folder().toString(), job, Integer.toString(filesPerRank));
  }

  /** For sites that set SITE to their name. At those named here it waits for the cue JOB.build. */
  String makefile(String job, String slowSites) {
    return """
        all:
        \t@echo "JOB builds at $$SITE" | tee STAGE/ledger
        \t@case $$SITE in [SLOW]) until [ -e STAGE/JOB.build ]; do sleep 0.1; done; esac
        \t@echo "JOB is built at $$SITE" | tee STAGE/ledger
        """
        .replace("JOB", job)
        .replace("SLOW", slowSites)
        .replace("STAGE", folder().toString());
  }

  void cue(String... cues) {
    for (String cue : cues) {
      here.write(name + "/" + cue, "");
    }
  }

  void await(String... entries) {
    for (String entry : entries) {
      ledger.await("(?m)^" + entry + "$");
    }
  }

  List<String> entries() {
    return ledger.soFar().out().lines().toList();
  }

  /** Checks that both streams hold each of two ranks' lines once and in order, and nothing else. */
  static void assertPrinted(Result printed, int lines) {
    printed.passedOn(2);
    assertThat(printed.out().lines()).hasSize(2 * lines + 1);
    for (String stream : List.of(printed.out(), printed.err())) {
      for (String rank : List.of("rank 0 line ", "rank 1 line ")) {
        assertThat(stream.lines().filter(line -> line.startsWith(rank)).toList())
            .as("%s", printed)
            .isEqualTo(IntStream.range(0, lines).mapToObj(line -> rank + line).toList());
      }
    }
  }

  /** The number of lines that a rank has printed, according to one of its results. */
  static int linesIn(String result) {
    assertThat(result).matches("result-\\d+-\\d+ has \\d+ lines");
    return Integer.parseInt(result.split(" ", -1)[2]);
  }
}
