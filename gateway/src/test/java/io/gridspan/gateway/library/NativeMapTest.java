package io.gridspan.gateway.library;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the seeded test of libgridspan's hash table. */
class NativeMapTest {
  @Test
  void agreesWithAnArrayUnderTheSanitizers(@TempDir Path folder) throws Exception {
    String program = folder.resolve("map_test").toString();
    InstalledMpi.output(
        "cc",
        "-std=c11",
        "-Wall",
        "-Wextra",
        "-Werror",
        "-fsanitize=address,undefined",
        "-fno-sanitize-recover=all",
        "-Isrc/main/c",
        "src/test/c/map_test.c",
        "-o",
        program);
    assertThat(InstalledMpi.output(program)).isEqualTo("ok\n");
  }
}
