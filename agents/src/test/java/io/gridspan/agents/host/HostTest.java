package io.gridspan.agents.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gridspan.core.ProcessId;
import io.gridspan.core.Texts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostTest {
  private static final Map<String, String> BASE = Map.of("PATH", "/usr/bin:/bin", "OLD", "1");
  private static final Duration LIMIT = Duration.ofSeconds(60);

  @TempDir Path folder;

  @Test
  void setUpLinesLeaveVariablesAndLimits() throws Exception {
    Path theirs = Files.writeString(folder.resolve("vars.sh"), "false\nexport FROM=theirs\n");
    SiteEnvironment site =
        SiteEnvironment.after(
            "echo Loading\nexport TWO=$'a\\nb=c'\nunset OLD\nulimit -S -n 99\n. " + theirs, BASE);

    assertThat(site.variables())
        .containsEntry("TWO", "a\nb=c")
        .containsEntry("FROM", "theirs")
        .doesNotContainKey("OLD");
    assertThat(site.wasSet("TWO") && !site.wasSet("PATH")).isTrue();
    assertThat(Finished.run(List.of("sh", "-c", site.limits() + "ulimit -n"), BASE, LIMIT).out())
        .isEqualTo("99\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "true\\nno-such-command key\\ntrue|set-up line 2 failed",
        "echo \"open|unexpected EOF",
        "exit 0|exited with status 0"
      })
  void aSetUpLineThatFailsIsNamed(String lines, String complaint) {
    assertThatThrownBy(() -> SiteEnvironment.after(lines.replace("\\n", "\n"), BASE))
        .hasMessageContaining(complaint)
        .hasMessageNotContaining("key");
  }

  @Property(seed = "17", tries = 40)
  void aScriptPassesAnyTextAsItIs(
      @ForAll @Chars({'a', ' ', '\'', '"', '$', '`', '\\', '\n', '*', '~', '#', ';', '-', '=', '('})
          String text)
      throws Exception {
    Path file = Path.of(System.getProperty("java.io.tmpdir"), "gridspan-" + UUID.randomUUID());
    new Script()
        .export(Map.of("VALUE", text))
        .command(List.of("printf", "%s|%s", text), " \"$VALUE\"")
        .writeTo(file);
    Finished shell = Finished.run(List.of("sh", file.toString()), BASE, LIMIT);
    Files.delete(file);

    assertThat(shell.out()).isEqualTo(text + "|" + text);
  }

  @Test
  void endsAPartsDaemonAndNoOthersProcess() throws Exception {
    String part = UUID.randomUUID().toString();
    ProcessId own = daemonOf(part);
    ProcessId other = daemonOf(part + "-other");

    Processes.killAllOf(part);

    assertThat(own.isAlive()).isFalse();
    assertThat(other.handle().orElseThrow().destroyForcibly()).isTrue();
  }

  @Test
  void aCommandThatHangsIsKilled() throws Exception {
    assertThat(Finished.run(List.of("sleep", "600"), BASE, Duration.ofMillis(50)).complaint())
        .isEqualTo("it timed out");
  }

  @Test
  void clippedTextIsStillValid() {
    String text = "😀\0".repeat(10);
    for (int chars = 4; chars < 12; chars++) {
      Texts.any(Clip.start(text, chars), "the start", chars);
      assertThat(Texts.any(Clip.end(text, chars), "the end", chars)).startsWith("...");
    }
  }

  private static ProcessId daemonOf(String part) throws Exception {
    Map<String, String> environment =
        Map.of("PATH", "/usr/bin:/bin", Processes.PART_VARIABLE, part);
    String pid =
        Finished.run(
                List.of("sh", "-c", "setsid sleep 600 & sleep 0.1; echo $!"), environment, LIMIT)
            .out();
    return ProcessId.of(Long.parseLong(pid.strip())).orElseThrow();
  }
}
