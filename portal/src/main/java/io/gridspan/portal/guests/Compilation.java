package io.gridspan.portal.guests;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.gridspan.core.Daemons;
import io.gridspan.core.FileErrors;
import io.gridspan.core.PrivateFiles;
import io.gridspan.core.ProcessId;
import io.gridspan.core.ProcessTrees;
import io.gridspan.core.Sizes;
import io.gridspan.core.agent.Task;
import io.gridspan.portal.common.KitCommand;
import io.gridspan.portal.common.StoredJson;
import io.gridspan.portal.jobs.Modules;
import io.gridspan.portal.settings.Setting;
import io.gridspan.portal.settings.Settings;
import io.gridspan.portal.store.BlobStore;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.FileSystemUtils;

/**
 * One run of {@code gridspan compile-portable}, in a scratch folder that goes when it is closed.
 */
final class Compilation implements AutoCloseable {
  static final Duration TIME_LIMIT = Duration.ofMinutes(10);
  static final long MAX_MODULE_BYTES = 64 << 20;

  private static final Logger LOG = LoggerFactory.getLogger(Compilation.class);
  private static final long LOOK_MILLIS = 100;

  private final Settings settings;
  private final BlobStore store;
  private final Path scratch;
  private final BooleanSupplier stopped;
  private final Transcript transcript = new Transcript();

  private record Manifest(List<String> arguments, List<String> inputs) {}

  Compilation(Settings settings, BlobStore store, long job, BooleanSupplier stopped) {
    this.settings = settings;
    this.store = store;
    this.stopped = stopped;
    scratch = scratches(settings).resolve(job + "-" + UUID.randomUUID());
  }

  /** Ends the compilers that a killed portal has left, and removes their folders. */
  static void clearLeftovers(Settings settings) throws IOException {
    try (Stream<Path> folders = Files.list(PrivateFiles.createFolders(scratches(settings)))) {
      folders.toList().forEach(Compilation::clear);
    }
  }

  Transcript transcript() {
    return transcript;
  }

  /**
   * Returns the module's bytes, for the caller to close.
   *
   * @throws IOException saying why there is no module, for the job's owner
   */
  InputStream run(Modules.Sources sources) throws IOException, InterruptedException {
    layOut(sources);
    Process compiler =
        KitCommand.of(settings.kit(), scratch, arguments(sources))
            .redirectInput(new File("/dev/null"))
            .start();
    int status;
    try {
      Files.writeString(
          scratch.resolve("process"),
          ProcessId.of(compiler.pid()).map(ProcessId::toString).orElse(""));
      status = await(compiler);
    } finally {
      ProcessTrees.kill(compiler.toHandle());
    }
    if (status != 0) {
      throw new IOException(
          transcript.closingLine().orElse("the compiler ended with status " + status));
    }
    Path module = scratch.resolve("module.wasm");
    if (!Files.isRegularFile(module, NOFOLLOW_LINKS)) {
      throw new IOException("the compiler left no module");
    }
    if (Files.size(module) > MAX_MODULE_BYTES) {
      throw new IOException(
          "the module has %s, and may have %s; read large data from an input file"
              .formatted(Sizes.format(Files.size(module)), Sizes.format(MAX_MODULE_BYTES)));
    }
    return Files.newInputStream(module, NOFOLLOW_LINKS);
  }

  @Override
  public void close() {
    clear(scratch);
  }

  /** Copies, since through a link the compiler could change what other jobs share in the store. */
  private void layOut(Modules.Sources sources) throws IOException {
    for (Task.Input input : sources.inputs()) {
      checkWanted();
      Path file = scratch.resolve("job").resolve(input.path());
      Files.createDirectories(file.resolveSibling(""));
      Files.copy(store.path(input.sha256()), file);
    }
    List<String> paths = sources.inputs().stream().map(Task.Input::path).toList();
    Files.writeString(
        scratch.resolve("manifest.json"),
        StoredJson.write(new Manifest(sources.arguments(), paths)));
  }

  private List<String> arguments(Modules.Sources sources) {
    // With '=', since flags may look like options of the command.
    List<String> words =
        new ArrayList<>(
            List.of(
                "compile-portable",
                "--out=" + scratch.resolve("module.wasm"),
                "--cache=" + cache(),
                "--flags=" + sources.flags(),
                "--manifest=" + scratch.resolve("manifest.json"),
                "--hide=" + settings.data()));
    if (settings.https()) {
      words.add("--hide=" + settings.path(Setting.HTTPS_KEY));
    }
    if (sources.trusted()) {
      words.add("--unconfined-ok");
    }
    words.add(scratch.resolve("job").toString());
    return words;
  }

  private Path cache() {
    String named = System.getenv().getOrDefault("GRIDSPAN_CACHE", "");
    return named.isEmpty()
        ? settings.data().resolve("portable/cache")
        : Path.of(named).toAbsolutePath();
  }

  private int await(Process compiler) throws IOException, InterruptedException {
    Thread reader = Daemons.start("portable compiler's messages", () -> copyMessages(compiler));
    long deadlineNs = System.nanoTime() + TIME_LIMIT.toNanos();
    while (!compiler.waitFor(LOOK_MILLIS, TimeUnit.MILLISECONDS)) {
      checkWanted();
      if (System.nanoTime() - deadlineNs > 0) {
        throw new IOException("the build took over " + TIME_LIMIT.toMinutes() + " minutes");
      }
    }
    reader.join(TimeUnit.SECONDS.toMillis(10));
    return compiler.exitValue();
  }

  private void copyMessages(Process compiler) {
    try (InputStream messages = compiler.getInputStream()) {
      messages.transferTo(transcript);
    } catch (IOException closed) {
      // The compiler was stopped.
    }
  }

  private void checkWanted() throws IOException {
    if (stopped.getAsBoolean()) {
      throw new IOException("the build was stopped");
    }
  }

  private static Path scratches(Settings settings) {
    return settings.data().resolve("portable/builds");
  }

  private static void clear(Path scratch) {
    try {
      Path process = scratch.resolve("process");
      if (Files.exists(process)) {
        ProcessId.parse(Files.readString(process))
            .flatMap(ProcessId::handle)
            .ifPresent(ProcessTrees::kill);
      }
      FileSystemUtils.deleteRecursively(scratch);
    } catch (IOException e) {
      LOG.warn("{} is left for the next start: {}", scratch, FileErrors.describe(e));
    }
  }
}
