package io.gridspan.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.tests.support.Job;
import io.gridspan.tests.support.Result;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** --stage-in and --stage-out, between sites that each have a folder of their own. */
final class StagingTest {
  @RegisterExtension final Workspace here = new Workspace();

  @Test
  void inputsArriveBeforeTheStartAndResultsLoseNothing() throws IOException {
    byte[] large = new byte[3_000_001];
    new Random(1).nextBytes(large);
    here.write("a/data/deep/é ü.txt", "deep");
    Files.write(here.path("a/data/large"), large);
    for (int file = 0; file < 250; file++) {
      here.write("a/in." + file, "");
    }
    here.write("a/private", "not named");
    here.write("a/out/again", "of an earlier job");
    here.write("b/out/old", "of an earlier job");
    here.write("b/data/large", "stale");
    here.writeScript(
        "a/program",
        """
        mkdir -p out
        echo "$1" >out/both
        echo alike >out/alike
        [ "$1" = a ] || { cat data/deep/* >out/again; cp data/large large.dat; }
        """);
    Job job =
        job()
            .with("--stage-in", "data", "--stage-in", "in.*", "--stage-in", "./program")
            .with("--stage-out", "out/", "--stage-out", "*.dat")
            .running("./program", "{site}");
    Running away = job.as("b").in("b").start();
    Result home = job.as("a").in("a").run().succeeded();
    away.finish().succeeded();

    assertThat(here.path("b/in.249")).exists();
    assertThat(here.path("b/private")).doesNotExist();
    assertThat(Files.mismatch(here.path("a/large.dat"), here.path("a/data/large"))).isEqualTo(-1);
    assertThat(here.read("a/out/again")).isEqualTo("deep");
    assertThat(here.read("a/out/both") + here.read("a/out/both.b")).isEqualTo("a\nb\n");
    assertThat(here.path("a/out").toFile().list())
        .containsExactlyInAnyOrder("again", "alike", "both", "both.b");
    assertThat(home.err()).contains("several sites wrote out/both; site b's is out/both.b");
  }

  @Test
  void inputThatLeadsOutOfTheFolderEndsTheJobBeforeItRuns() throws IOException {
    Files.createDirectories(here.path("a/data"));
    Files.createSymbolicLink(here.path("a/data/leak"), here.write("secret", "kept"));
    Job job = job().with("--stage-in", "data").running("touch", "ran");
    Running away = job.as("b").in("b").start();
    job.as("a").in("a").run().failedSaying("cannot stage in", "data/leak", "--export");
    away.finish().failedSaying("cannot stage in");
    assertThat(here.path("b").toFile().list()).containsExactly("b-stats.json");
  }

  private Job job() {
    return here.job("a:1:mpich@127.0.0.1:" + Workspace.freePort() + " b:1:mpich");
  }
}
