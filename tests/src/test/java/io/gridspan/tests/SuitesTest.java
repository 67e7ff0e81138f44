package io.gridspan.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.gridspan.tests.support.Checkout;
import io.gridspan.tests.support.Result;
import io.gridspan.tests.support.Workspace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A quick part of MPICH's and mpi4py's own tests. {@code tests/suites} runs them all. */
final class SuitesTest {
  private static final int NO_SOURCES = 77;

  @RegisterExtension final Workspace here = new Workspace();

  @Test
  void quickPart() {
    Result result = here.command(Checkout.ROOT.resolve("tests/suites"), "--quick").run();
    assumeFalse(result.status() == NO_SOURCES, result.err());
    assertThat(result.succeeded().out()).endsWith("7 of 7 pass\n");
  }
}
