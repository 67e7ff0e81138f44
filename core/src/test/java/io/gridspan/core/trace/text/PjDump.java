package io.gridspan.core.trace.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** PajeNG's reader, as the judge of what gridspan writes. */
public record PjDump(List<String> lines) {
  /** A state's start and end, if they are the same. */
  private static final Pattern INSTANT = Pattern.compile(", ([0-9.]+), \\1, 0\\.0+, [0-9.]+, ");

  /** An error, which half a link is too, fails the test. */
  public static PjDump of(Path trace) throws IOException {
    Process process =
        new ProcessBuilder("pj_dump", "--float-precision=12", trace.toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.onExit().join().exitValue())
        .withFailMessage(() -> "pj_dump: " + output.substring(0, Math.min(2000, output.length())))
        .isZero();
    return new PjDump(output.lines().toList());
  }

  /** Of the states that start at a container's last instant, it lists only the first. */
  public void assertAgreesWith(Contents trace) {
    List<String> states = about("State");
    assertThat(states.size()).isLessThanOrEqualTo(trace.calls().size());
    assertThat(states.stream().filter(state -> !INSTANT.matcher(state).find()).count())
        .isEqualTo(trace.calls().stream().filter(call -> call.left() > call.entered()).count());
    assertThat(about("Link").size()).isEqualTo(trace.sends().size());
  }

  /** The lines about a "State", "Link", "Variable", "Event" or "Container". */
  public List<String> about(String kind) {
    return lines.stream().filter(line -> line.startsWith(kind + ",")).toList();
  }
}
