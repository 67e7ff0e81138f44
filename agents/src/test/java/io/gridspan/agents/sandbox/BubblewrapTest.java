package io.gridspan.agents.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gridspan.agents.host.Finished;
import io.gridspan.agents.host.Script;
import io.gridspan.agents.host.SiteEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the real bubblewrap. */
class BubblewrapTest {
  @TempDir Path folder;

  private SiteEnvironment site() {
    Map<String, String> before =
        Map.of("PATH", "/usr/bin:/bin", "HOME", folder + "/shared/home", "CLOUD_KEY", "secret");
    Map<String, String> after = new HashMap<>(before);
    after.put("FROM_MODULE", "1");
    return new SiteEnvironment(before, after, "");
  }

  private View view(String... readable) throws IOException {
    return new View(
        Stream.of(readable).map(name -> folder.resolve(name).toString()).toList(),
        List.of(folder + "/shared/data", folder + "/shared/token"),
        site());
  }

  @BeforeEach
  void makeFiles() throws IOException {
    for (String name :
        List.of(
            "shared/tool",
            "shared/token",
            "shared/data/key",
            "shared/home/key",
            "shared/home/mpi/lib",
            "elsewhere")) {
      Files.createDirectories(folder.resolve(name).getParent());
      Files.writeString(folder.resolve(name), name + "\n");
    }
    Files.createSymbolicLink(folder.resolve("shared/link"), folder.resolve("elsewhere"));
  }

  @Test
  void showsReadableFoldersLessWhatIsHiddenInThem() throws Exception {
    Bubblewrap sandbox = Bubblewrap.tryOut(site(), view("shared/home/mpi", "shared", "absent"));
    Path work = Files.createDirectory(folder.resolve("work"));
    new Script()
        .enter(folder)
        .code(
            "cat elsewhere shared/* shared/*/* shared/*/*/*; echo $CLOUD_KEY$FROM_MODULE; : >/job/made; : >shared/tool")
        .writeTo(work.resolve("script"));

    Finished job =
        Finished.run(
            sandbox.command(List.of(Mount.work(work)), Path.of("/job/script")),
            sandbox.environment(),
            Duration.ofSeconds(60));

    assertThat(job.out()).isEqualTo("shared/tool\nshared/home/mpi/lib\n1\n");
    assertThat(job.err()).contains("Read-only");
    assertThat(work.resolve("made")).exists();
    assertThat(
            Stream.of(
                    "shared/tool",
                    "shared/home/mpi/lib",
                    "shared/link",
                    "shared/token",
                    "shared/home/key",
                    "elsewhere")
                .filter(name -> sandbox.shows(folder.resolve(name))))
        .containsExactly("shared/tool", "shared/home/mpi/lib");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/", "/proc/1", "shared/data", "shared/../shared/data/key"})
  void refusesAReadableFolderThatWouldUndoIt(String name) {
    assertThatThrownBy(() -> view(name)).hasMessageContaining("jobs may not read");
  }

  @Test
  void findsFilesThatOnlyThisAccountCanRead() throws IOException {
    Path shared = folder.resolve("shared");
    try (Stream<Path> all = Files.walk(shared)) {
      for (Path path : all.toList()) {
        boolean closed = path.endsWith("token") || path.endsWith("data");
        Files.setPosixFilePermissions(
            path, PosixFilePermissions.fromString(closed ? "rwx------" : "rwxr-xr-x"));
      }
    }

    assertThat(Privileged.in(shared))
        .containsExactlyInAnyOrder(shared.resolve("token"), shared.resolve("data"));
  }
}
