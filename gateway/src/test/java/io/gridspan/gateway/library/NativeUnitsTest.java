package io.gridspan.gateway.library;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.job.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the seeded tests in src/test/c under the sanitizers. */
class NativeUnitsTest {
  private static final String COMPILER =
      "cc -std=c11 -Wall -Wextra -Werror -fsanitize=address,undefined -fno-sanitize-recover=all";

  @TempDir Path folder;

  @Test
  void theHashTableAgreesWithAnArray() throws Exception {
    assertPasses("map_test");
  }

  @Test
  void theFarmsPolicyKeepsItsPromises() throws Exception {
    assertPasses("farm_policy_test", "farm_policy", "farm_ledger", "gridspan_memory");
  }

  private void assertPasses(String test, String... programUnits) throws Exception {
    String program = folder.resolve(test).toString();
    List<String> command = new ArrayList<>(Words.split(COMPILER));
    command.addAll(List.of("-Isrc/main/c", "src/test/c/" + test + ".c", "-o", program));
    for (String unit : programUnits) {
      command.add("src/main/c/program/" + unit + ".c");
    }
    InstalledMpi.output(command.toArray(String[]::new));
    assertThat(InstalledMpi.output(program)).isEqualTo("ok\n");
  }
}
