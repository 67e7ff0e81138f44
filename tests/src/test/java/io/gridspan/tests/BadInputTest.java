package io.gridspan.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.tests.support.Job;
import io.gridspan.tests.support.Mpi;
import io.gridspan.tests.support.Programs;
import io.gridspan.tests.support.Result;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each mistake gets one clear message. The workspace checks that it leaves no process. */
final class BadInputTest {
  private static final String MIXED = "a:1:openmpi b:2:mpich";

  @RegisterExtension final Workspace here = new Workspace();
  private final String program = Programs.c("job");
  private final int port = Workspace.freePort();
  private final String address = "127.0.0.1:" + port;

  @Test
  void wrongKeyFailsTheCallerWhileTheListenerWaitsOn() {
    Job job = apart("b:2:mpich");
    Running listener = job.as("a").start();
    job.as("b", "another-key").run().failedSaying("different key", address);
    listener.await("turned away.*different key");
    job.passed("a", listener, job.as("b").start());
  }

  @Test
  void differentSiteLists() {
    Running a = apart("b:2:mpich").as("a").start();
    Running b = apart("b:3:mpich").as("b").start();
    a.finish().failedSaying("different site lists", "a:1 b:2", "a:1 b:3");
    b.finish().failedSaying("different site lists", "a:1 b:2", "a:1 b:3");
  }

  @Test
  void differentVersions() {
    here.write("other/io/gridspan/core/version.txt", "99.0.0");
    Job job = apart("b:2:mpich");
    Running a = job.as("a").start();
    Running b =
        job.as("b").env("GRIDSPAN_JAVA_OPTIONS", "-Xbootclasspath/a:" + here.path("other")).start();
    a.finish().failedSaying("99.0.0", "same version");
    b.finish().failedSaying("99.0.0", "same version");
  }

  @ParameterizedTest(name = "site {0}")
  @CsvSource({"a, b", "b, a"})
  @Tag("long")
  void lonelySiteGivesUp(String site, String absent) {
    apart("b:2:mpich")
        .with("--wait", 2)
        .as(site)
        .run()
        .failedSaying("site " + absent, address, "2 s", "--wait");
  }

  @Test
  void missingProgram() {
    here.job(MIXED).running("./absent").whole().run().failedSaying("./absent", "not found");
  }

  @Test
  void programMissingAtOneSiteEndsBoth() throws IOException {
    Files.createSymbolicLink(here.path("only-a"), Path.of(Programs.builtFor(Mpi.OPENMPI, program)));
    Job job = here.job("a:1:openmpi@" + address + " b:2:mpich").running("./only-{site}", "linger");
    for (Running site : List.of(job.as("a").start(), job.as("b").start())) {
      site.finish().failedSaying("site b", "only-b", "not found");
    }
  }

  @Test
  void missingMpi() throws IOException {
    Path bin = Files.createDirectory(here.path("bin"));
    try (Stream<Path> tools = Files.list(Path.of("/usr/bin"))) {
      for (Path tool : tools.toList()) {
        if (!tool.getFileName().toString().matches("(mpi|orte|ompi|opal|hydra).*")) {
          Files.createSymbolicLink(bin.resolve(tool.getFileName()), tool);
        }
      }
    }
    here.job("a:1:mpich b:1:mpich")
        .running(program, "describe")
        .whole()
        .env("PATH", bin)
        .run()
        .failedSaying("MPICH", "PATH");
  }

  @Test
  void missingMpiCompiler() {
    describing(MIXED)
        .with("--mpicc", "b=absent-mpicc")
        .whole()
        .run()
        .failedSaying("site b", "absent-mpicc", "not found");
  }

  @Test
  void missingCompilerBehindMpicc() {
    describing("a:1:openmpi b:1:openmpi")
        .whole()
        .env("OMPI_CC", "absent-cc")
        .env("GRIDSPAN_CACHE", here.path("cache"))
        .run()
        .failedSaying("C compiler");
  }

  @Test
  void staticallyLinkedProgram() {
    here.write("static.c", "int main(void) { return 0; }\n");
    here.command("gcc", "-static", "static.c", "-o", "static").run().succeeded();
    here.job(MIXED).running("./static").whole().run().failedSaying("statically linked");
  }

  @ParameterizedTest
  @EnumSource
  void programOfTheWrongMpi(Mpi linked) {
    here.job("a:1:" + linked + " b:1:" + linked.other())
        .running(Programs.builtFor(linked, program), "describe")
        .whole()
        .run()
        .failedSaying("site b", "Open MPI", "MPICH");
  }

  /** The launcher cannot see through a script, so the library has to notice. */
  @ParameterizedTest
  @EnumSource
  void programOfTheWrongMpiBehindAScript(Mpi linked) {
    Path script =
        here.writeScript("start", "exec " + Programs.builtFor(linked, program) + " describe\n");
    here.job("a:1:" + linked + " b:2:" + linked.other())
        .running(script)
        .whole()
        .run()
        .failedSaying("site b", "the program uses the MPI in", "libmpich", "libmpi.so");
  }

  @ParameterizedTest(name = "{0} ranks")
  @ValueSource(ints = {1, 3})
  void launcherStartsTheWrongNumberOfRanks(int ranks) {
    Path launcher =
        here.writeScript("launch", "shift 2\nexec mpiexec.mpich -n " + ranks + " \"$@\"\n");
    describing(MIXED)
        .with("--launcher", "b=" + launcher)
        .whole()
        .run()
        .failedSaying("site b", "wrong number of ranks", ranks + ", not 2");
  }

  /** Under another MPI's launcher, each MPICH process takes itself for a whole world. */
  @Test
  void launcherStartsSeparateWorlds() {
    describing(MIXED)
        .with("--launcher", "b=mpiexec.openmpi --allow-run-as-root --oversubscribe")
        .whole()
        .run()
        .failedSaying("site b", "separate worlds");
  }

  @Test
  void launcherFails() {
    describing(MIXED)
        .with("--launcher", "b=false")
        .whole()
        .run()
        .failedSaying("site b", "launcher");
  }

  @Test
  void portInUse() throws IOException {
    try (ServerSocket taken = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      apart("b:2:mpich").as("a").run().failedSaying(address, "in use");
    }
  }

  @Test
  void garbageOnEitherPortLeavesTheJobAlone() throws IOException {
    int rankPort = Workspace.freePort();
    String sites = "a:1:openmpi@" + address + " b:2:mpich";
    Job job =
        here.job(sites)
            .with("--rank-interface", "127.0.0.1", "--rank-ports", rankPort + "-" + rankPort)
            .running(program, "linger");
    Running a = job.as("a").start();
    Running b = here.job(sites).running(program, "linger").as("b").start();
    a.await("has process id");
    byte[] noise = new byte[4096];
    new Random(1).nextBytes(noise);
    byte[] oversizedFrame =
        ByteBuffer.allocate(64).order(ByteOrder.LITTLE_ENDIAN).putInt(Integer.MAX_VALUE).array();
    byte[] text = "GET / HTTP/1.1\r\nHost: gateway\r\n\r\n".getBytes(UTF_8);
    for (byte[] garbage : List.of(noise, oversizedFrame, text)) {
      sendUntilHungUpOn(port, garbage);
      sendUntilHungUpOn(rankPort, garbage);
    }
    a.await("dropped a connection");
    here.write("leave", "");
    job.passed("a", a, b);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "run -- true | --site",
        "run --site a:2 | program",
        "run --site a:0 -- true | number of ranks",
        "run --site a:1 --site a:1 -- true | site",
        "run --site a:1:lam -- true | lam",
        "run --site a:1 --as a -- true | --key",
        "run --site a:1 --compress always -- true | always",
        "run --site a:1 --sight b:1 -- true | --sight",
        "walk | walk",
      })
  void wrongCallExitsWithTwo(String line, String hint) {
    Result result = here.gridspan((Object[]) line.split(" ")).run().exitedWith(2);
    assertThat(result.err()).contains(hint);
    assertThat(result.out()).isEmpty();
  }

  private Job describing(String sites) {
    return here.job(sites).running(program, "describe");
  }

  private Job apart(String secondSite) {
    return describing("a:1:openmpi@" + address + " " + secondSite);
  }

  /** Fails with a time-out if the gateway keeps the connection. */
  private static void sendUntilHungUpOn(int port, byte[] garbage) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.setSoTimeout(60_000);
      try {
        socket.getOutputStream().write(garbage);
        socket.getInputStream().readAllBytes();
      } catch (SocketException reset) {
        assertThat(reset).hasMessageFindingMatch("reset|Broken pipe");
      }
    }
  }
}
