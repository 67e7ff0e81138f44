package io.gridspan.agents.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.agents.host.CallerEnvironment;
import io.gridspan.core.job.Words;
import io.gridspan.gateway.launch.RunRequest;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class CommandLineTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  @TempDir Path folder;

  private int call(String line) {
    return Main.commandLine()
        .setOut(new PrintWriter(out))
        .setErr(new PrintWriter(err))
        .execute(Words.split(line).toArray(new String[0]));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "run -- p|name the sites",
        "run --site a:2|name the program",
        "run --site a:0 -- p|number of ranks",
        "run --site a:1 --site a:1 -- p|two sites are named a",
        "run --site a:1 --as a -- p|--as needs --key",
        "run --site a:1 --as z --key KEY -- p|no site 'z'",
        "run --site a:1 --site b:1 --as a --key KEY -- p|neither has an address",
        "run --site a:1 --key KEY.relay -- p|relay's key",
        "run --site a:1 --key KEY.absent -- p|no such file",
        "run --site a:1 --compress on -- p|auto or off",
        "run --site a:1 --wait 0 -- p|--wait takes",
        "run --site a:1 --wait 31d -- p|from 1s to 30d",
        "run --site a:1 --silence soon -- p|--silence takes a time such as",
        "run --site a:1 --publish-wait 0m -- p|at least 1s",
        "run --site a:1 --launcher srun -- p|takes a site's name",
        "run --site a:1 --mpicc z=cc -- p|no site 'z'",
        "run --site a:1 --site b:1 --command a=p|site b has no program",
        "run --site a:1 --command z=p -- p|no site 'z'",
        "run --site a:1 --command a= -- p|--command takes a site's name",
        "run --site a:1 --separate-worlds --trace KEY.trace -- p|--trace does not go with",
        "run --site a:1 --separate-worlds --as a --key KEY --stage-out r -- p|do not go with",
        "run --site a:1 --bind 127.0.0.1:1 -- p|--bind needs --as",
        "run --site a:1 --stats KEY.absent/stats -- p|cannot write the statistics",
        "run --site a:1 --frobnicate -- p|--frobnicate",
        "run --site a:1 --relay 127.0.0.1:1 -- p|--relay needs --key",
        "run --site a:1 --relay 127.0.0.1 --key KEY -- p|HOST:PORT",
        "relay --key KEY.relay|--listen",
        "relay --listen 7000 --key KEY.relay|HOST:PORT",
        "relay --listen 127.0.0.1:0 --key KEY|a relay must not hold",
        "submit KEY|name the sites",
        "submit --site a:1 -- x|name the job's files",
        "submit --site a:1 KEY.absent|no such file",
        "submit --site a:1 /dev/null|not an ordinary file",
        "submit --site a:1@h:1 KEY|the portal chooses the addresses",
        "submit --site a:1 --time soon KEY|--time takes",
        "submit --site a:1 --time 400d KEY|365 days",
        "submit --site a:1 --env 1X=y KEY|a variable's name",
        "submit --site a:1 --env GRIDSPAN_UNSET KEY|has no value",
        "submit --site a:1 --partition z=short KEY|the site 'z'",
        "submit --site a:1 --nodes many KEY|--nodes takes a number",
        "submit --site a:1 --mail often KEY|--mail must be",
        "status|JOB",
        "logs seven --follow|not 'seven'",
        "cancel 1/../2|JOB is the number",
        "download 7|DIR",
        "keygen|FILE"
      })
  void aWrongCallHasStatusTwoAndSaysWhy(String line, String complaint) {
    Path key = folder.resolve("key");
    assertThat(call("keygen " + key)).isZero();
    assertThat(call(line.replace("KEY", key.toString()))).isEqualTo(2);
    assertThat(err.toString()).startsWith("gridspan: ").contains(complaint);
    assertThat(out.toString()).isEmpty();
  }

  @Test
  void theProgramsArgumentsAreNotOurs() throws IOException {
    CommandLine.ParseResult parsed =
        Main.commandLine()
            .parseArgs(
                "run",
                "--site",
                "a:1",
                "--launcher-args",
                "a=--hostfile 'my hosts'",
                "p",
                "--site",
                "@pom.xml",
                "--",
                "-h");
    RunOptions options =
        (RunOptions) parsed.subcommand().commandSpec().mixins().get("options").userObject();
    RunRequest request = options.toRequest(folder, Map.of());
    assertThat(request.command()).containsExactly("p", "--site", "@pom.xml", "--", "-h");
    assertThat(request.tools().get("a").launcherArgs()).containsExactly("--hostfile", "my hosts");
  }

  @Test
  void keygenWritesPrivateFilesAndOverwritesNone() throws IOException {
    Path key = folder.resolve("key");
    assertThat(call("keygen " + key)).isZero();
    String first = Files.readString(key);
    for (Path file : List.of(key, folder.resolve("key.relay"))) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .isEqualTo("rw-------");
    }
    assertThat(call("keygen " + key)).isEqualTo(1);
    assertThat(key).hasContent(first);
  }

  @Test
  void theVersionGoesToStandardOutput() {
    assertThat(call("--version")).isZero();
    assertThat(out.toString()).matches("gridspan \\d+\\.\\d+\\.\\d+\\R");
  }

  @Test
  void ranksGetTheCallersLocaleBack() {
    assertThat(CallerEnvironment.restore(Map.of("LC_ALL", "C.UTF-8", "GRIDSPAN_CALLER_LC_ALL", "")))
        .isEmpty();
    assertThat(
            CallerEnvironment.restore(
                Map.of("LC_ALL", "C.UTF-8", "GRIDSPAN_CALLER_LC_ALL", "=de_DE")))
        .isEqualTo(Map.of("LC_ALL", "de_DE"));
  }
}
