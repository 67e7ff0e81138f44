package io.gridspan.tests.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A test's own folder, in which its commands run. Whatever they start inherits that folder, so a
 * process that still works in it after the test was left behind, and fails the test.
 */
public final class Workspace implements BeforeEachCallback, AfterEachCallback {
  private static final Duration TIME_TO_END = Duration.ofSeconds(20);

  private final List<Running> started = new ArrayList<>();
  private final Deque<Runnable> servers = new ArrayDeque<>();
  private Path folder;

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    folder = Files.createTempDirectory("gridspan-test").toRealPath();
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    close(context.getExecutionException().isEmpty());
  }

  /** Stops the servers that were started here, and then checks that nothing else is left. */
  public void close(boolean passed) throws IOException {
    try {
      while (!servers.isEmpty()) {
        servers.pop().run();
      }
      if (passed) {
        assertNothingRuns();
      }
    } finally {
      started.forEach(running -> running.handle().destroy());
      Await.until(Duration.ofSeconds(3), () -> processes().isEmpty());
      processes().forEach(ProcessHandle::destroyForcibly);
      try (Stream<Path> files = Files.walk(folder)) {
        files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
      }
    }
  }

  /** Stops a server at the end of the test; the last to be named goes first. */
  public void atEnd(Runnable stop) {
    servers.push(stop);
  }

  public Path path(String name) {
    return folder.resolve(name);
  }

  public Path write(String name, String text) {
    try {
      Files.createDirectories(path(name).getParent());
      return Files.writeString(path(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Path writeScript(String name, String body) {
    Path script = write(name, "#!/bin/sh\n" + body);
    assertThat(script.toFile().setExecutable(true)).isTrue();
    return script;
  }

  public String read(String name) {
    return Running.read(path(name));
  }

  public Command command(Object... words) {
    return new Command(folder, started::add, words);
  }

  public Command gridspan(Object... words) {
    return command(Checkout.SCRIPT).add(words);
  }

  /** A job on these sites, each written as for --site, with spaces between them. */
  public Job job(String sites) {
    return new Job(this, sites);
  }

  /** A program of {@link Programs} under Open MPI's own launcher, without gridspan. */
  public Command plainMpi(int ranks, String program) {
    return command(Mpi.OPENMPI.tool("mpiexec"), "--allow-run-as-root", "--oversubscribe")
        .add("--bind-to", "none", "--mca", "mpi_yield_when_idle", 1, "-n", ranks)
        .add(Programs.builtFor(Mpi.OPENMPI, program));
  }

  /** The key of this name, made on first use. */
  public Path key(String name) {
    if (!Files.exists(path(name))) {
      gridspan("keygen", name).run().succeeded();
    }
    return path(name);
  }

  public static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void assertNothingRuns() {
    Await.until(TIME_TO_END, () -> processes().isEmpty());
    assertThat(processes().stream().map(left -> left.pid() + " " + left.info().commandLine()))
        .as("processes left behind")
        .isEmpty();
  }

  /** The living processes that this test has started, directly or not. */
  public List<ProcessHandle> processes() {
    return ProcessHandle.allProcesses().filter(this::worksHere).toList();
  }

  private boolean worksHere(ProcessHandle process) {
    try {
      return Files.readSymbolicLink(Path.of("/proc/" + process.pid() + "/cwd")).startsWith(folder);
    } catch (IOException endedOrForeign) {
      return false;
    }
  }
}
