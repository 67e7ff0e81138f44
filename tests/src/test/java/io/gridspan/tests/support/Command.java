package io.gridspan.tests.support;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * A command that is yet to start. Its output goes to files, so that it never waits for a reader.
 */
public final class Command {
  private final ProcessBuilder builder;
  private final Consumer<Running> onStart;

  Command(Path folder, Consumer<Running> onStart, Object... words) {
    this.onStart = onStart;
    builder = new ProcessBuilder().directory(folder.toFile()).redirectInput(new File("/dev/null"));
    // A shell's background job ignores SIGINT, and its children would too.
    add("env", "--default-signal=INT");
    add(words);
    env("GRIDSPAN_CACHE", Checkout.TARGET.resolve("cache"));
    env("OMP_NUM_THREADS", 1).env("OPENBLAS_NUM_THREADS", 1);
  }

  public Command add(Object... words) {
    Arrays.stream(words).map(String::valueOf).forEach(builder.command()::add);
    return this;
  }

  /** Runs the command through another, such as one that enters a namespace. */
  public Command behind(Object... words) {
    builder.command().addAll(0, Arrays.stream(words).map(String::valueOf).toList());
    return this;
  }

  public Command env(String name, Object value) {
    builder.environment().put(name, value.toString());
    return this;
  }

  /** Starts in a folder inside the usual one, which is made if need be. */
  public Command in(String folder) {
    File inside = new File(builder.directory(), folder);
    inside.mkdirs();
    builder.directory(inside);
    return this;
  }

  public Command input(Path file) {
    builder.redirectInput(file.toFile());
    return this;
  }

  public Running start() {
    try {
      Path logs = Files.createDirectories(Checkout.TARGET.resolve("logs"));
      Path out = Files.createTempFile(logs, "", ".out");
      Path err = Path.of(out.toString().replaceAll("out$", "err"));
      Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
      Running running = new Running(String.join(" ", builder.command()), process, out, err);
      onStart.accept(running);
      return running;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Result run() {
    return start().finish();
  }
}
