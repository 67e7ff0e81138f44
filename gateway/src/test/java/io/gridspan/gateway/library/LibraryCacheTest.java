package io.gridspan.gateway.library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LibraryCacheTest {
  /**
   * MPI's names, those behind its Fortran bindings, a hook in UCX, and what gridspan.h looks up.
   */
  private static final String INTERFACE =
      "(?i)(p?mpix?|ompix?)_\\w+|MPII_(Comm|Win)_get_attr|ucp_worker_progress"
          + "|gridspan_(library|global_files)_1";

  @TempDir Path folder;

  /** This is also where the C sources are held to their warnings. */
  @ParameterizedTest
  @MethodSource("io.gridspan.gateway.library.InstalledMpi#compilers")
  void compilesOnceWithoutWarningsAndExportsOnlyItsInterface(String mpicc) throws Exception {
    Map<String, String> strict =
        InstalledMpi.environmentWith("-Wall -Wextra -Werror -Wl,--no-undefined");
    Library library = new LibraryCache(folder).obtain(List.of(mpicc), strict);
    FileTime built = Files.getLastModifiedTime(library.sharedObject());

    assertThat(new LibraryCache(folder).obtain(List.of(mpicc), strict)).isEqualTo(library);
    assertThat(Files.getLastModifiedTime(library.sharedObject())).isEqualTo(built);
    String shared = library.sharedObject().toString();
    assertThat(InstalledMpi.output("nm", "-D", "--defined-only", "-j", shared).lines())
        .contains("MPI_Send", "PMPI_Send", "MPI_Win_create", "PMPI_File_open", "gridspan_library_1")
        .allMatch(name -> name.matches(INTERFACE));
    assertThat(InstalledMpi.output("readelf", "-d", shared)).contains("[libmpi");
    assertThat(InstalledMpi.output("readelf", "-d", library.keeper().toString()))
        .doesNotContain("[libmpi");
  }

  /** Without the optimiser, which the end-to-end tests have. */
  @ParameterizedTest
  @MethodSource("io.gridspan.gateway.library.InstalledMpi#compilers")
  void theRecorderHasNoWarningsEither(String mpicc) throws IOException {
    List<String> strict = List.of("-Wall", "-Wextra", "-Werror", "-fsyntax-only");
    MpiCompiler compiler = new MpiCompiler(List.of(mpicc), System.getenv());
    new LibraryBuild(new Sources(), compiler, strict, folder)
        .compileRecorder(folder, folder.resolve("unused"));
    assertThat(folder.resolve("generated/wrappers.c"))
        .content()
        .contains("(PMPI_Wtime)", "(PMPI_Send_init)", "(PMPI_File_write)")
        .doesNotContain("_f2c");
  }

  @Test
  @Tag("long")
  void compilesAgainWhenAFileWasPurged() throws IOException {
    Map<String, String> quick = InstalledMpi.environmentWith("-O0");
    Library library = new LibraryCache(folder).obtain(List.of("mpicc.openmpi"), quick);
    Files.delete(library.keeper());
    assertThat(new LibraryCache(folder).obtain(List.of("mpicc.openmpi"), quick).keeper())
        .isEqualTo(library.keeper())
        .isExecutable();
  }

  @Test
  void eachMpiAndEachSetOfFlagsHasItsOwnKey() throws IOException {
    assertThat(List.of(key("mpicc.openmpi"), key("mpicc.mpich"), key("mpicc.mpich", "-O0")))
        .doesNotHaveDuplicates();
  }

  @Test
  void aCompilerThatFailsIsQuotedAndLeavesNothing() throws IOException {
    Map<String, String> broken = InstalledMpi.environmentWith("-Wno-such-warning -Werror=nonsense");
    assertThatThrownBy(() -> new LibraryCache(folder).obtain(List.of("mpicc.mpich"), broken))
        .hasMessageContainingAll("mpicc.mpich could not compile", "nonsense");
    try (Stream<Path> left = Files.list(folder.resolve("libraries"))) {
      assertThat(left).isEmpty();
    }
  }

  @Test
  void aPortableRuntimeThatFailsLeavesNothingEither() throws IOException {
    Path failing = Path.of("/bin/false");
    assertThatThrownBy(() -> new PortableRuntime(failing, Map.of()).obtain(folder, failing))
        .hasMessage("/bin/false could not build the runtime of portable ranks");
    assertThat(folder.resolve("portable")).isEmptyDirectory();
  }

  @Test
  void aMissingCompilerIsNamed() {
    assertThatThrownBy(() -> new LibraryCache(folder).obtain(List.of("no-mpicc"), Map.of()))
        .hasMessage("cannot start the MPI compiler no-mpicc");
  }

  private String key(String mpicc, String... flags) throws IOException {
    MpiCompiler compiler = new MpiCompiler(List.of(mpicc), System.getenv());
    return new LibraryBuild(new Sources(), compiler, List.of(flags), folder).key();
  }
}
