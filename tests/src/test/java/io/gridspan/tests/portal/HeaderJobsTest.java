package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.api.JobState;
import io.gridspan.tests.support.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Sites supply gridspan.h and the Fortran module to the jobs that use them. */
final class HeaderJobsTest {
  private static final String MAIN =
      """
      #include <mpi.h>
      #include <stdio.h>
      #include "gridspan.h"
      int main(int count, char **words) {
          MPI_Init(&count, &words);
          MPI_Comm comm = MPI_COMM_WORLD;
          gridspan_members members;
          gridspan_update(&comm, &members);
          printf("%d fixed, last id %d\\n", members.fixed, members.ids[members.fixed - 1]);
          return MPI_Finalize();
      }
      """;

  /** Without C linkage, which C++ would need. */
  private static final String PARTIAL_HEADER =
      """
      typedef struct { int fixed, portable, joined, left; const int *ids; } gridspan_members;
      int gridspan_update(MPI_Comm *comm, gridspan_members *members);
      """;

  @RegisterExtension static final SharedPortal PORTAL = new SharedPortal();

  private final Api api = PORTAL.get().admin();

  @Test
  @Tag("long")
  void forCxxWithItsOwnCopyForAMakefileAndForFortran() throws IOException {
    long cxx =
        api.submit(
            "a:2",
            "files",
            List.of(api.file("main.cpp", MAIN), api.file("gridspan.h", PARTIAL_HEADER)));
    long make =
        api.submit(
            "b:2:mpich",
            "files",
            List.of(
                api.file("Makefile", "CFLAGS = -Werror\nsolver: main.o\n\tmpicc -o $@ $^\n"),
                api.file("main.c", MAIN.replace("\"gridspan.h\"", "<gridspan.h>"))));
    byte[] members = Files.readAllBytes(Checkout.SOURCES.resolve("fortran/members.F90"));
    long fortran = api.submit("a:2", "files", List.of(api.file("members.F90", members)));

    assertThat(logOfSuccess(cxx)).isEqualTo("2 fixed, last id 1\n".repeat(2));
    assertThat(logOfSuccess(make)).isEqualTo("2 fixed, last id 1\n".repeat(2));
    assertThat(logOfSuccess(fortran)).isEqualTo("members: ok on 2 ranks\n");
    assertThat(api.results(cxx)).isEmpty();
  }

  private String logOfSuccess(long id) {
    api.await(id, JobState.SUCCEEDED);
    return api.log(id);
  }
}
