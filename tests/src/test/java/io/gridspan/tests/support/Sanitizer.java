package io.gridspan.tests.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs a job with libgridspan under AddressSanitizer. */
public final class Sanitizer {
  static final String FLAGS = "-fsanitize=address -fno-omit-frame-pointer -g";

  /** A cache of its own, so that every library in it can be required to be instrumented. */
  private static final Path CACHE = Checkout.TARGET.resolve("cache-asan");

  private Sanitizer() {}

  public static Result run(Workspace here, Command job) throws IOException {
    String runtime = here.command("gcc", "-print-file-name=libasan.so").run().succeeded().out();
    // MPICH 5 reads past the end of its own address in MPI_Init.
    Path suppressions =
        here.write("suppressions", "interceptor_via_fun:MPIDI_UCX_comm_addr_exchange\n");
    Result result =
        job.env("GRIDSPAN_CACHE", CACHE)
            .env("GRIDSPAN_CFLAGS", FLAGS)
            .env("GRIDSPAN_PRELOAD", runtime.strip())
            // Both MPIs leak on their own.
            .env("ASAN_OPTIONS", "detect_leaks=0:print_suppressions=0:suppressions=" + suppressions)
            // UCX and the sanitizer would both take over the allocator.
            .env("UCX_MEM_EVENTS", "no")
            // The sanitizer crashes on the call with which UCX probes for cross-memory attach.
            .env("UCX_TLS", "^cma")
            // GCC 12's runtime fails at random where the kernel randomizes 32 address bits.
            .behind(canFixAddresses(here) ? new Object[] {"setarch", "-R"} : new Object[0])
            .run();
    assertThat(result.err()).as("%s", result).doesNotContain("AddressSanitizer");
    result.succeeded();
    assertThat(libraries())
        .isNotEmpty()
        .allSatisfy(
            library ->
                assertThat(here.command("nm", "-D", "-u", library).run().succeeded().out())
                    .as("what %s imports", library)
                    .contains("__asan_report_load", "__asan_report_store"));
    return result;
  }

  private static boolean canFixAddresses(Workspace here) {
    return here.command("setarch", "-R", "true").run().status() == 0;
  }

  private static List<Path> libraries() throws IOException {
    try (Stream<Path> files = Files.walk(CACHE)) {
      return files.filter(file -> file.endsWith("libgridspan.so")).toList();
    }
  }
}
