package io.gridspan.gateway.library;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The real MPIs that the library's tests build against. */
final class InstalledMpi {
  private InstalledMpi() {}

  /** Debian's two, and any further ones in the property {@code gridspan.mpicc}. */
  static Stream<String> compilers() {
    String further = System.getProperty("gridspan.mpicc", "");
    return Stream.of(("mpicc.openmpi,mpicc.mpich," + further).split(",", -1))
        .filter(compiler -> !compiler.isEmpty());
  }

  static Map<String, String> environmentWith(String flags) {
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.put(LibraryCache.FLAGS_VARIABLE, flags);
    return environment;
  }

  /** Runs a command that must succeed, and returns what it printed. */
  static String output(String... command) throws IOException, InterruptedException {
    Process process = new ProcessBuilder(List.of(command)).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
