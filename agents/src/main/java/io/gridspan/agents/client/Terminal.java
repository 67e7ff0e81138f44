package io.gridspan.agents.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.job.OutputKind;
import java.io.IOException;
import java.io.OutputStream;

/** A command's standard output and error. Safe for several threads. */
public final class Terminal {
  /** Standard output cannot be written, as after {@code | head}. */
  public static final class Closed extends RuntimeException {
    Closed(IOException cause) {
      super("cannot write to standard output: " + cause.getMessage(), cause);
    }
  }

  private final OutputStream out;
  private final OutputStream err;
  private boolean errInsideLine;
  private String buildingSite = "";

  public Terminal(OutputStream out, OutputStream err) {
    this.out = out;
    this.err = err;
  }

  /** A line of the command's result. */
  public void print(String line) {
    writeOut((printable(line) + "\n").getBytes(UTF_8));
  }

  /** A message of gridspan's own. */
  public synchronized void say(String message) {
    buildingSite = "";
    writeErr(
        ((errInsideLine ? "\n" : "") + "gridspan: " + printable(message) + "\n").getBytes(UTF_8));
  }

  /** Passes on what a job wrote, unchanged. Compilers do not say at which site they ran. */
  synchronized void show(String site, OutputKind stream, byte[] bytes) {
    if (stream == OutputKind.STDOUT) {
      writeOut(bytes);
      return;
    }
    if (stream == OutputKind.BUILD && !site.equals(buildingSite)) {
      say(
          "from the build "
              + (site.equals(OutputKind.PORTABLE_NODES) ? "for " : "at site ")
              + site
              + ":");
    }
    buildingSite = stream == OutputKind.BUILD ? site : "";
    writeErr(bytes);
  }

  /** Names and details come from other people's jobs and sites, and may not steer a terminal. */
  private static String printable(String text) {
    return text.replaceAll("[\\p{Cc}&&[^\\n\\t]]", "?");
  }

  private synchronized void writeOut(byte[] bytes) {
    try {
      out.write(bytes);
    } catch (IOException e) {
      throw new Closed(e);
    }
  }

  private void writeErr(byte[] bytes) {
    try {
      err.write(bytes);
      errInsideLine = bytes[bytes.length - 1] != '\n';
    } catch (IOException e) {
      // There is nowhere left to report this.
    }
  }
}
