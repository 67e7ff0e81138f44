package io.gridspan.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.tests.support.Workspace;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Presses Tab in an interactive bash. */
final class CompletionTest {
  @RegisterExtension final Workspace here = new Workspace();

  @Test
  void completesCommandsOptionsExamplesAndFiles() {
    here.write("nightly.zip", "");
    Map<String, String> lines = new LinkedHashMap<>();
    lines.put("doc\tporta\tb\t", "doctor portable");
    lines.put("run --separate-w\t", "run --separate-worlds");
    lines.put("trace sum\t--js\t", "trace summary --json");
    lines.put("exa\tminim\t", "example minimise");
    lines.put("rest\tnig\t", "restore nightly.zip");
    lines.put("relea\t", "release");
    // The portal's program has these options, and the completion has only a copy of them.
    for (String command : List.of("up", "backup", "restore")) {
      String help = here.gridspan(command, "--help").run().succeeded().out();
      List<String> options =
          Pattern.compile("--[a-z-]+").matcher(help).results().map(MatchResult::group).toList();
      assertThat(options).contains("--data");
      for (String option : options) {
        lines.put(command + " " + option.substring(0, 4) + "\t", command + " " + option);
      }
    }
    here.write("completion", here.gridspan("completion").run().succeeded().out());
    StringBuilder keys = new StringBuilder("source completion; gridspan() { echo \"$*\"; }\n");
    lines.keySet().forEach(typed -> keys.append("gridspan " + typed + "\n"));
    String out =
        here.command("setsid", "-w", "bash", "--norc", "-i")
            .env("HISTFILE", "/dev/null")
            .env("INPUTRC", "/dev/null")
            .input(here.write("keys", keys.toString()))
            .run()
            .succeeded()
            .out();
    assertThat(out.lines()).containsExactlyElementsOf(lines.values());
  }
}
