package io.gridspan.gateway.library;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the seeded simulation of the task farm's policy. */
class FarmPolicyTest {
  @Test
  void keepsItsPromisesUnderTheSanitizers(@TempDir Path folder) throws Exception {
    String program = folder.resolve("farm_policy_test").toString();
    InstalledMpi.output(
        "cc",
        "-std=c11",
        "-Wall",
        "-Wextra",
        "-Werror",
        "-fsanitize=address,undefined",
        "-fno-sanitize-recover=all",
        "-Isrc/main/c",
        "src/test/c/farm_policy_test.c",
        "src/main/c/program/farm_policy.c",
        "src/main/c/program/farm_ledger.c",
        "src/main/c/program/gridspan_memory.c",
        "-o",
        program);
    assertThat(InstalledMpi.output(program)).isEqualTo("ok\n");
  }
}
