package io.gridspan.tests.portal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.github.luben.zstd.Zstd;
import io.gridspan.core.Version;
import io.gridspan.core.api.TraceState;
import io.gridspan.tests.support.Checkout;
import io.gridspan.tests.support.Command;
import io.gridspan.tests.support.Result;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** A stranger without root installs gridspan, on a machine whose temporary folders are noexec. */
@Tag("long")
final class ReleaseTest {
  /**
   * Runs a command as nobody, in a mount namespace without the checkout. If there is a folder "opt
   * x", it is read-only, and Maven is gone.
   */
  private static final String STRANGER =
      """
      set -e
      work=$(pwd -P)
      mount -t tmpfs tmpfs "$CHECKOUT"
      for folder in /tmp /var/tmp /dev/shm; do mount -t tmpfs -o noexec,mode=1777 tmpfs $folder; done
      mkdir -p "$work"
      mount --no-canonicalize --bind . "$work"
      cd "$work"
      if [ -d "opt x" ]; then
        mount --bind -o ro "opt x" "opt x"
        mount --bind /dev/null "$(command -v mvn)"
      fi
      exec setpriv --reuid=65534 --regid=65534 --clear-groups env -i "HOME=$work/my home" \\
        PATH=/usr/local/bin:/usr/bin:/bin ${JAVA_HOME:+"JAVA_HOME=$JAVA_HOME"} \\
        GRIDSPAN_URL="$GRIDSPAN_URL" sh -c 'export GRIDSPAN_TOKEN="$(cat data/admin-token 2>/dev/null)"; exec "$@"' sh "$@"
      """;

  @RegisterExtension final Workspace here = new Workspace();
  private Portal portal;
  private Path gridspan;

  @BeforeEach
  void moveIn() throws IOException {
    assumeTrue(
        here.command("unshare", "--mount", "setpriv", "--reuid=65534", "true").run().status() == 0,
        "mount namespaces and a change of user need root");
    here.writeScript("stranger", STRANGER);
    Files.createDirectory(here.path("my home"));
    portal = new Portal(here, "database.programs = bundled");
    here.command("chown", "-R", "65534:65534", ".").run().succeeded();
    assertThat(stranger("id", "-u").run().succeeded().out()).isEqualTo("65534\n");
    stranger("sh", "-c", "cp /bin/true /tmp/true && /tmp/true").run().exitedWith(126);
  }

  @Test
  void theArchiveRunsElsewhere() throws IOException {
    String name = "gridspan-" + Version.current();
    Path archive = here.path(name + ".tar.gz");
    // In steps, so that each build has its own time.
    here.gridspan("up", "--help").run().succeeded();
    assertThat(here.gridspan("release", ".").run().succeeded().out()).isEqualTo(archive + "\n");
    here.command("sha256sum", "-c", archive + ".sha256").run().succeeded();
    here.command("tar", "-xzf", archive).in("opt x").run().succeeded();
    Path top = here.path("opt x").resolve(name);
    assertThat(List.of("LICENSE", "README.md", "docs/tutorial.md"))
        .allSatisfy(file -> assertThat(top.resolve(file)).isNotEmptyFile());
    assertLicensed(top);
    gridspan = Files.createSymbolicLink(here.path("link"), top.resolve("gridspan"));
    stranger("mvn", "--version").run().exitedWith(126);

    twoSitesRun(top);
    assertThat(gridspan("--version").run().out()).isEqualTo(name.replaceFirst("-", " ") + "\n");
    assertThat(gridspan("example", "minimise", 3, 3).run().succeeded().out()).isNotBlank();
    probeAndPredictWork();
    assertThat(gridspan("doctor").run().succeeded().out()).contains("/tmp is noexec");
    assertThat(gridspan("completion").run().succeeded().out())
        .contains("_picocli_gridspan_up", "minimise")
        .doesNotContain("_picocli_gridspan_bench");
    gridspan("test").run().exitedWith(2).failedSaying("needs a checkout");
    Result badCache = stranger("env", "GRIDSPAN_CACHE=/tmp/cache", gridspan, "doctor").run();
    assertThat(badCache.exitedWith(1).out()).contains("/tmp/cache is mounted noexec");
    stranger("env", "GRIDSPAN_CACHE=/tmp/cache", gridspan, "run", "--site", "a:1", "--", "./hello")
        .run()
        .failedSaying("noexec", "GRIDSPAN_CACHE");
    thePortalRunsAJob(top);
  }

  @Test
  void aCloneRunsToo() throws IOException {
    // Of the files as they are now, committed or not.
    String publish =
        """
        git init -q --bare origin.git && export GIT_DIR=$PWD/origin.git GIT_WORK_TREE=$0 &&
          git add -A && git -c user.name=test -c user.email=test@example.org commit -qm all
        """;
    here.command("sh", "-c", publish, Checkout.ROOT).run().succeeded();
    // Spares Maven its downloads.
    here.command("cp", "-r", System.getProperty("localRepository"), "repository")
        .in("my home/.m2")
        .run()
        .succeeded();
    here.command("chown", "-R", "65534:65534", ".").run().succeeded();
    stranger("git", "clone", "-q", "file://" + here.path("origin.git"), "my clone")
        .run()
        .succeeded();
    Path top = here.path("my clone");
    gridspan = top.resolve("gridspan");
    gridspan("--version").run().succeeded();
    gridspan("up", "--help").run().succeeded();
    twoSitesRun(top);
    thePortalRunsAJob(top);
  }

  /** In a release both sites make the first start at once, so that one finds nothing prepared. */
  private void twoSitesRun(Path top) throws IOException {
    stranger("mpicc", top.resolve("docs/examples/hello.c"), "-o", "hello").run().succeeded();
    here.command("chown", "65534", here.key("job.key")).run().succeeded();
    String address = "127.0.0.1:" + Workspace.freePort();
    List<Running> sites =
        Stream.of("a", "b")
            .map(
                site ->
                    gridspan("run", "--site", "a:2@" + address, "--site", "b:2", "--as", site)
                        .add("--key", "job.key", "--stats", site + ".json", "--", "sh", "-c")
                        .add("echo started; until [ -e go ]; do sleep 0.1; done; exec ./hello")
                        .start())
            .toList();
    for (Running site : sites) {
      site.await("started");
      assertThat(site.proc("maps")).contains("native_epoll", "netty_tcnative");
    }
    assertThat(sites.get(0).proc("maps") + sites.get(1).proc("maps")).contains("classes.jsa");
    here.write("go", "");
    assertThat(sites.get(0).finish().succeeded().out()).contains("4 ranks answered");
    assertThat(sites.get(1).finish().succeeded().out()).contains("rank 3 of 4");
    JsonNode links = Api.JSON.readTree(here.read("a.json")).get("links");
    assertThat(links.valueStream().mapToLong(link -> link.get("payload_bytes").asLong()).sum())
        .isPositive();
  }

  private void probeAndPredictWork() {
    gridspan("run", "--site", "a:4", "--trace", "recorded", "--", "./hello").run().succeeded();
    gridspan("probe", "--site", "a:2", "--site", "b:2", "--seconds", 3, "--out", "grid.json")
        .run()
        .succeeded();
    gridspan("predict", "recorded", "--probe", "grid.json", "--site", "a:2", "--site", "b:2")
        .add("--placement-out", "best.txt")
        .run()
        .succeeded();
    Result placed =
        gridspan("run", "--site", "a:2", "--site", "b:2", "--placement", "best.txt")
            .add("--", "./hello")
            .run();
    assertThat(placed.succeeded().out()).contains("4 ranks answered");
  }

  private void thePortalRunsAJob(Path top) {
    portal.adjusted(unused -> gridspan("up", "--port", portal.port(), "--data", "data")).start();
    Result job =
        gridspan("submit", "--site", "a:2", "--site", "b:2", "--wait")
            .add(top.resolve("docs/examples/hello.c"))
            .run();
    assertThat(job.succeeded().out()).contains("rank 3 of 4", "4 ranks answered");
    Repository traces = new Repository(portal.admin());
    byte[] packed = Zstd.compress(Repository.chrome("halo", 2).getBytes(UTF_8));
    assertThat(traces.send(Map.of("files", traces.files("run.json.zst", packed))))
        .singleElement()
        .satisfies(
            trace -> assertThat(trace.state()).as(trace.detail()).isEqualTo(TraceState.READY));
  }

  private static void assertLicensed(Path top) throws IOException {
    String list = Files.readString(top.resolve("THIRD-PARTY.txt"));
    assertThat(list).contains("io.netty:netty-handler:", "com.dylibso.chicory:runtime:");
    try (Stream<Path> jars = Files.list(top.resolve("lib/portal/lib"))) {
      assertThat(jars.map(jar -> jar.getFileName().toString().replaceFirst("-[0-9].*", "")))
          .filteredOn(library -> !library.startsWith("gridspan-"))
          .isNotEmpty()
          .allSatisfy(library -> assertThat(list).contains(":" + library));
    }
  }

  private Command gridspan(Object... words) {
    return stranger(gridspan).add(words);
  }

  private Command stranger(Object... words) {
    return here.command("unshare", "--mount", "./stranger")
        .add(words)
        .env("CHECKOUT", Checkout.ROOT)
        .env("GRIDSPAN_URL", portal.url());
  }
}
