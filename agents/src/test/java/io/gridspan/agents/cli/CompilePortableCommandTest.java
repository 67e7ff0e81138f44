package io.gridspan.agents.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.job.Words;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Calls and manifests that are refused before anything is compiled. */
final class CompilePortableCommandTest {
  private final StringWriter err = new StringWriter();
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "HERE|2|--out",
        "--out HERE HERE|2|--out must name a file",
        "--out HERE/absent/m HERE|2|--out must name a file",
        "--out HERE/m --flags=\"-D'x\" HERE|2|--flags:",
        "--out HERE/m HERE/absent|1|absent is not a folder",
        "--out HERE/m --manifest HERE/absent HERE|1|no such file"
      })
  void aWrongCallSaysWhy(String line, int status, String complaint) {
    assertThat(call(line)).isEqualTo(status);
    assertThat(err.toString()).containsIgnoringCase(complaint);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{\"inputs\": [|cannot read",
        "``|cannot read",
        "null|cannot read",
        "{\"arguments\": {}}|cannot read",
        "{\"arguments\": [null]}|a null or a zero byte",
        "{\"arguments\": [\"a\\u0000\"]}|a null or a zero byte",
        "{\"inputs\": [\"absent.c\"]}|absent.c is no plain file",
        "{\"inputs\": [\"../manifest\"]}|../manifest is no plain file",
        "{\"inputs\": [\"link\"]}|link is no plain file",
        "{\"inputs\": [\"a.txt\", \"a.txt\"]}|names an input twice",
        "\uFEFF{\"inputs\": [\"a.txt\"]}|need a C file"
      })
  void aBadManifestSaysWhy(String json, String complaint) throws IOException {
    Path manifest = Files.writeString(folder.resolve("manifest"), json);
    Path job = Files.createDirectory(folder.resolve("job"));
    Files.createFile(job.resolve("a.txt"));
    Files.createSymbolicLink(job.resolve("link"), manifest);
    assertThat(call("--out HERE/m --manifest HERE/manifest HERE/job")).isOne();
    assertThat(err.toString()).startsWith("gridspan: ").contains(complaint);
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("manifest", "job");
  }

  private int call(String line) {
    return Main.commandLine()
        .setErr(new PrintWriter(err, true))
        .execute(
            Words.split("compile-portable --cache HERE/cache " + line).stream()
                .map(word -> word.replace("HERE", folder.toString()))
                .toArray(String[]::new));
  }
}
