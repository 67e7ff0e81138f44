package io.gridspan.gateway.library;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gridspan.gateway.library.FunctionTable.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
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

  @Test
  void everyRefusedFunctionHasAReason() {
    assertThat(table.rows())
        .filteredOn(Row::isRefused)
        .isNotEmpty()
        .allSatisfy(row -> assertThat(row.reason()).as(row.name()).isNotBlank());
  }

  @Test
  void allFormsOfACollectiveShareOneFunction() {
    String parameters = "(const void *in, %s counts[], MPI_Comm comm%s);";
    MpiHeader header =
        new MpiHeader(
            ("int MPI_Gatherv" + parameters.formatted("const int", ""))
                + ("int MPI_Igatherv_c"
                    + parameters.formatted("const MPI_Count", ", MPI_Request *r"))
                + ("int MPIX_Gatherv_init"
                    + parameters.formatted("const int", ", MPI_Info info, MPI_Request *r")));
    Map<String, String> files = new GeneratedSources(table, header).files();
    assertThat(files.get("generated/handwritten.h"))
        .containsOnlyOnce(
            "int gs_plan_Gatherv(const void *in, gs_counts counts, gs_schedule *plan);");
    String planning = "gs_plan_Gatherv(in, GS_COUNTS(counts), plan)";
    assertThat(
            files.get("generated/entry_points.c").lines().filter(line -> line.contains(planning)))
        .map(line -> line.replaceAll(".*gs_schedule_(\\w+).*", "$1"))
        .containsExactlyInAnyOrder("run", "start", "keep");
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
