package io.gridspan.tests;

import io.gridspan.tests.support.Job;
import io.gridspan.tests.support.Programs;
import io.gridspan.tests.support.Sanitizer;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Collectives on three and four sites with both MPIs: their crossings, and their data. */
final class CollectivesTest {
  private static final String THREE = "a:2:openmpi b:1:mpich c:2:mpich";
  private static final String FOUR = "a:3:mpich b:1:openmpi c:1:mpich d:2:openmpi";

  @RegisterExtension final Workspace here = new Workspace();

  @ParameterizedTest(name = "{0}")
  @ValueSource(strings = {THREE, FOUR})
  @Tag("long")
  void eachCrossesOnce(String sites) {
    here.job(sites).running(Programs.c("crossings"), "{site}").pass();
  }

  @Test
  void dataArrivesExactly() {
    here.job(THREE).running(Programs.c("collective_data"), "{site}").pass();
  }

  @Test
  @Tag("long")
  void isCleanUnderAddressSanitizer() throws IOException {
    Job job = here.job(FOUR).running(Programs.sanitized("collective_data"), "{site}");
    job.passed(Sanitizer.run(here, job.whole()));
  }
}
