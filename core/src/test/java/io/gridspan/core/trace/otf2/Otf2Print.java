package io.gridspan.core.trace.otf2;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The OTF2 library's own reader, as the judge of what gridspan writes. */
final class Otf2Print {
  private Otf2Print() {}

  /** Its lines with single spaces. A warning or an error fails the test. */
  static List<String> strictly(Path anchor, String... options) throws IOException {
    List<String> strict = new ArrayList<>(List.of(options));
    strict.add("-Werror");
    List<String> lines = run(anchor, strict);
    assertThat(lines).noneMatch(line -> line.contains("[OTF2]") || line.contains("INVALID"));
    return lines;
  }

  /** Only an error fails the test. */
  static List<String> run(Path anchor, List<String> options) throws IOException {
    List<String> command = new ArrayList<>(List.of("otf2-print"));
    command.addAll(options);
    command.add(anchor.toString());
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    try {
      assertThat(process.waitFor()).withFailMessage(() -> command + ": " + output).isZero();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
    return output.lines().map(line -> line.strip().replaceAll(" +", " ")).toList();
  }
}
