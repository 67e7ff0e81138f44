package io.gridspan.tests;

import io.gridspan.tests.support.Job;
import io.gridspan.tests.support.Programs;
import io.gridspan.tests.support.Sanitizer;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Four threads of each rank use the engine at once, in steps drawn from a seed. */
final class ThreadStressTest {
  private static final String SITES = "a:2:openmpi b:2:mpich";
  private static final int SEED = Integer.getInteger("gridspan.seed", 1);

  @RegisterExtension final Workspace here = new Workspace();

  @Test
  void everyResultIsRight() {
    here.job(SITES).running(Programs.c("thread_stress"), SEED, 40).pass();
  }

  @Test
  @Tag("long")
  void threadSanitizerFindsNoRace() throws IOException {
    Job job = here.job(SITES).running(Programs.threadSanitized("thread_stress"), SEED, 200);
    job.passed(Sanitizer.runThreads(here, job.whole()));
  }
}
