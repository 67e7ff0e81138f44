package io.gridspan.tests.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs a job with libgridspan under AddressSanitizer or ThreadSanitizer. */
public final class Sanitizer {
  static final String FLAGS = "-fsanitize=address -fno-omit-frame-pointer -g";
  static final String THREAD_FLAGS = "-fsanitize=thread -g";

  /** The MPIs are not instrumented, so the sanitizer cannot see how they order their threads. */
  private static final List<String> MPI_LIBRARIES =
      List.of("libmpi", "libopen-", "libpmix", "libevent", "mca_", "libuc", "libfabric");

  private Sanitizer() {}

  public static Result run(Workspace here, Command job) throws IOException {
    // MPICH 5 reads past the end of its own address in MPI_Init.
    Path suppressions =
        here.write("suppressions", "interceptor_via_fun:MPIDI_UCX_comm_addr_exchange\n");
    // Both MPIs leak on their own.
    job.env("ASAN_OPTIONS", "detect_leaks=0:print_suppressions=0:suppressions=" + suppressions);
    return run(here, job, "asan", FLAGS, "__asan_report_load", "__asan_report_store");
  }

  public static Result runThreads(Workspace here, Command job) throws IOException {
    StringBuilder rules = new StringBuilder();
    MPI_LIBRARIES.forEach(name -> rules.append("race:%1$s\ndeadlock:%1$s\n".formatted(name)));
    job.env("TSAN_OPTIONS", "suppressions=" + here.write("suppressions", rules.toString()));
    return run(here, job, "tsan", THREAD_FLAGS, "__tsan_read", "__tsan_write");
  }

  private static Result run(Workspace here, Command job, String kind, String flags, String... hooks)
      throws IOException {
    String runtime =
        here.command("gcc", "-print-file-name=lib" + kind + ".so").run().succeeded().out();
    // A cache of its own, so that every library in it can be required to be instrumented.
    Path cache = Checkout.TARGET.resolve("cache-" + kind);
    Result result =
        job.env("GRIDSPAN_CACHE", cache)
            .env("GRIDSPAN_CFLAGS", flags)
            .env("GRIDSPAN_PRELOAD", runtime.strip())
            // UCX and the sanitizer would both take over the allocator.
            .env("UCX_MEM_EVENTS", "no")
            // The sanitizer crashes on the call with which UCX probes for cross-memory attach.
            .env("UCX_TLS", "^cma")
            // GCC 12's runtime fails at random where the kernel randomizes 32 address bits.
            .behind(canFixAddresses(here) ? new Object[] {"setarch", "-R"} : new Object[0])
            .run();
    assertThat(result.err()).as("%s", result).doesNotContain("Sanitizer");
    result.succeeded();
    assertThat(libraries(cache))
        .isNotEmpty()
        .allSatisfy(
            library ->
                assertThat(here.command("nm", "-D", "-u", library).run().succeeded().out())
                    .as("what %s imports", library)
                    .contains(hooks));
    return result;
  }

  private static boolean canFixAddresses(Workspace here) {
    return here.command("setarch", "-R", "true").run().status() == 0;
  }

  private static List<Path> libraries(Path cache) throws IOException {
    try (Stream<Path> files = Files.walk(cache)) {
      return files.filter(file -> file.endsWith("libgridspan.so")).toList();
    }
  }
}
