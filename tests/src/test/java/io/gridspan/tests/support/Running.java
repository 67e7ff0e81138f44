package io.gridspan.tests.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A command that has started. Its time-outs are there to end a hang, not to measure speed. */
public final class Running {
  private static final Duration PATIENCE =
      Duration.ofSeconds(Long.getLong("gridspan.patience", 180));

  private final String command;
  private final Process process;
  private final Path out;
  private final Path err;

  Running(String command, Process process, Path out, Path err) {
    this.command = command;
    this.process = process;
    this.out = out;
    this.err = err;
  }

  /** The script replaces itself with the JVM, so for a job this is the gateway's process. */
  public ProcessHandle handle() {
    return process.toHandle();
  }

  public Result finish() {
    if (!Await.until(PATIENCE, () -> !process.isAlive())) {
      throw new AssertionError("no end in " + PATIENCE.toSeconds() + " s: " + soFar());
    }
    return soFar();
  }

  /** Waits until standard output or error holds the pattern, and returns the match. */
  public Matcher await(String regex) {
    Pattern pattern = Pattern.compile(regex);
    Await.until(PATIENCE, () -> !process.isAlive() || pattern.matcher(soFar().both()).find());
    Result printed = soFar();
    Matcher match = pattern.matcher(printed.both());
    assertThat(match.find()).as("'%s' is in the output of %s", regex, printed).isTrue();
    return match;
  }

  /** A file of the process under /proc. */
  public String proc(String name) {
    return read(Path.of("/proc", String.valueOf(process.pid()), name));
  }

  public Result soFar() {
    return new Result(command, process.isAlive() ? -1 : process.exitValue(), read(out), read(err));
  }

  static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
