package io.gridspan.gateway.library;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gridspan.gateway.library.FunctionTable.Across;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FunctionTableTest {
  private static final String COMPILERS = "io.gridspan.gateway.library.InstalledMpi#compilers";

  private final FunctionTable table;

  @TempDir Path scratch;

  FunctionTableTest() throws IOException {
    table = FunctionTable.of(new Sources());
  }

  private MpiHeader headerOf(String mpicc) throws IOException {
    MpiCompiler compiler = new MpiCompiler(List.of(mpicc), System.getenv());
    return new LibraryBuild(new Sources(), compiler, List.of(), scratch).header();
  }

  /** The judge of the parser is a cruder search, for anything that looks like a call. */
  @ParameterizedTest
  @MethodSource(COMPILERS)
  void everyFunctionOfTheHeaderIsRead(String mpicc) throws Exception {
    Path source = Files.writeString(scratch.resolve("all.c"), "#include <mpi.h>\n");
    Set<String> declared =
        Pattern.compile("\\bP(MPI_\\w+)\\s*\\(")
            .matcher(InstalledMpi.output(mpicc, "-E", source.toString()))
            .results()
            .map(match -> match.group(1))
            .collect(toSet());
    assertThat(declared).hasSizeGreaterThan(380);
    assertThat(headerOf(mpicc).functions()).extracting(Prototype::name).containsAll(declared);
  }

  @ParameterizedTest
  @MethodSource(COMPILERS)
  void everyStandardFunctionThatTakesAHandleIsListed(String mpicc) throws IOException {
    List<Prototype> concerned =
        headerOf(mpicc).functions().stream()
            .filter(function -> function.takesHandle() && function.name().startsWith("MPI_"))
            .toList();
    assertThat(concerned).hasSizeGreaterThan(250);
    assertThat(concerned).filteredOn(f -> table.listed(f.shortName()).isEmpty()).isEmpty();
  }

  @ParameterizedTest
  @MethodSource(COMPILERS)
  void noFunctionSaidToStayInASiteTakesACommunicatorOrGroup(String mpicc) throws IOException {
    assertThat(headerOf(mpicc).functions())
        .filteredOn(function -> table.rowOf(function).across() == Across.SITE)
        .isNotEmpty()
        .allMatch(f -> f.value("MPI_Comm").isEmpty() && f.value("MPI_Group").isEmpty());
  }

  @Test
  void anUnknownFunctionIsRefusedByItsName() {
    MpiHeader header = new MpiHeader("int MPIX_Novelty(int a, MPI_Comm c); int MPIX_Plain(int a);");
    assertThat(new GeneratedSources(table, header).files().get("generated/entry_points.c"))
        .contains(
            "gs_enter(\"MPIX_Novelty\")", "if (gs_comm_find(c)) return gs_leave(gs_refuse(c))")
        .doesNotContain("MPIX_Plain");
  }

  @Test
  void aNameMayBeListedOnlyOnce() {
    assertThatThrownBy(() -> new FunctionTable("own - Send\nrefused - Send"))
        .hasMessageContaining("lists Send twice");
  }

  @Test
  void theManualsCoveragePageIsCurrent() throws IOException {
    Path page = Path.of("../docs/coverage.md");
    String text = Files.readString(page);
    String current = CoveragePage.withTable(text, table);
    if (Boolean.getBoolean("gridspan.rewrite")) {
      Files.writeString(page, current);
    }
    assertThat(Files.readString(page)).as("run with -Dgridspan.rewrite=true").isEqualTo(current);
  }
}
