package io.gridspan.agents.build;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextFilesTest {
  @TempDir Path folder;

  private byte[] mended(String name, byte[] content) throws IOException {
    Path file = Files.write(folder.resolve(name), content);
    TextFiles.mend(file, false);
    return Files.readAllBytes(file);
  }

  @ParameterizedTest
  @CsvSource({
    "run,#!/bin/sh",
    "Makefile,all:",
    "MAKEFILE,all:",
    "rules.mk,A = 1",
    "a.F90,end",
    "a.h,int a;"
  })
  void codeIsTheSameHoweverItWasSaved(String name, String firstLine) throws IOException {
    String text = firstLine + "\n\tcafé\n";
    String windows = "\uFEFF" + text.replace("\n", "\r\n");
    for (byte[] saved :
        List.of(
            windows.getBytes(UTF_8),
            windows.getBytes(UTF_16LE),
            text.getBytes(UTF_16),
            text.replace('\n', '\r').getBytes(UTF_8))) {
      assertThat(mended(name, saved)).isEqualTo(text.getBytes(UTF_8));
    }
    assertThat(Files.isExecutable(folder.resolve(name))).isEqualTo(firstLine.startsWith("#!"));
  }

  @Test
  void dataAndPayloadsAndOtherEncodingsStay() throws IOException {
    Map<String, String> files =
        Map.of(
            "input.csv",
            "a,b\r\n",
            "installer",
            "#!/bin/sh\n" + "#".repeat(600) + "\0\r\n",
            "latin.c",
            "/* café */\n");
    for (Map.Entry<String, String> file : files.entrySet()) {
      byte[] content = file.getValue().getBytes(ISO_8859_1);
      assertThat(mended(file.getKey(), content)).isEqualTo(content);
    }
  }
}
