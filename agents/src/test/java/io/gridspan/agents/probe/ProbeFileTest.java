package io.gridspan.agents.probe;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.gridspan.core.probe.Fit;
import io.gridspan.core.probe.Point;
import io.gridspan.core.probe.ProbeResult;
import io.gridspan.core.probe.ProbedPath;
import io.gridspan.core.probe.ProbedSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProbeFileTest {
  private static final ProbeResult RESULT =
      ProbeResult.of(
          List.of(new ProbedSite("a", 2, "höst", "MPICH", null)),
          List.of(
              new ProbedPath(
                  "a", "a", new Fit(1e-6, 1e-10, 5e-7, 1e-11, 9e9), List.of(new Point(1, 1e-6)))));

  @TempDir Path folder;

  @Test
  void readsWhatItWroteHoweverAnEditorSavedIt() throws IOException {
    Path file = folder.resolve("probe.json");
    ProbeFile.write(RESULT, file);
    assertThat(ProbeFile.read(file)).isEqualTo(RESULT);

    String edited =
        Files.readString(file)
            .replace(",\"", ",\r\n\t\"")
            .replace("{\"format", "{\"later\": [1], \"format");
    assertThat(ProbeFile.read(Files.writeString(file, "\uFEFF" + edited))).isEqualTo(RESULT);
    assertThat(ProbeFile.read(Files.writeString(file, edited, UTF_16))).isEqualTo(RESULT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Hops                                              | expected JSON
          ''                                                | but it is empty
          {"format": 1,}                                    | the syntax is wrong, at line 1, column 14
          {"format": 1, "paths": [{"from": "a               | it ends too soon
          {"format": "N/A"}                                 | of the wrong kind, at line 1, column 12
          {"links": []}                                     | not the result of a probe
          {"format": 2}                                     | reads format 1
          {"format": 1, "paths": [{"from": "a", "to": "b"}]} | has no fit
          {"format": 1, "paths": [{"fit": {"latencySeconds": -1}}]} | latencySeconds must be 0 or more
          """)
  void saysWhatIsWrongWithAFile(String text, String cause) throws IOException {
    Path file = Files.writeString(folder.resolve("bad.json"), text);

    assertThatIOException()
        .isThrownBy(() -> ProbeFile.read(file))
        .withMessageContainingAll("bad.json", cause);
  }
}
