package io.gridspan.agents.build;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.dylibso.chicory.wasm.Parser;
import com.dylibso.chicory.wasm.types.ExportSection;
import io.gridspan.agents.host.SiteEnvironment;
import io.gridspan.core.job.Words;
import io.gridspan.gateway.library.ProgramSources;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a job's sources may be, and what their owner is told when they will not do. */
final class PortableBuildTest {
  private final StringWriter messages = new StringWriter();
  @TempDir Path parent;
  private Path folder;

  @BeforeEach
  void makeFolder() throws IOException {
    folder = Files.createDirectory(parent.resolve("job"));
  }

  @Test
  void takesSourcesAsUsersSendThemAndLeavesThemAlone() throws Exception {
    String main =
        """
        \uFEFF#include "gridspan.h"
        #include <omp.h>
        #include "Sizes.H"
        #include "part.c"
        #if !defined GRIDSPAN_PORTABLE || ANSWER != 42
        #error
        #endif
        int table[SIZE] = {
        #include "table.dat"
        };
        int helper(void);
        int main(int count, char **words) { \\
            MPI_Init(&count, &words);
            return gridspan_farm_open(0, 0) ? helper() : part();
        }
        """
            .replace("\n", "\r\n");
    write("-MAIN file.C", main);
    write("gridspan.h", "int gridspan_update(MPI_Comm *comm, void *members);");
    write("part.c", "int part(void) { // old Mac\r return 0; }\r");
    write("table.dat", "1, 2");
    write("._part.c", "\0\5binary");
    write("sites_only.f90", "end");
    write("lib/Sizes.H", "#define SIZE 2");
    Files.writeString(folder.resolve("lib/ü.c"), "\uFEFFint helper(void) { return 1; }", UTF_16LE);
    ProgramSources.writeTo(folder.resolve("copied"));
    Files.delete(folder.resolve("copied/gridspan.h"));

    byte[] module =
        assertDoesNotThrow(
            () -> Modules.build(PortableJob.of(folder), "-D ANSWER=42 -fopenmp -lm", messages),
            messages::toString);
    assertThat(messages).hasToString("gridspan: portable ranks are compiled without -fopenmp\n");
    assertThat(Files.readString(folder.resolve("-MAIN file.C"))).isEqualTo(main);
    assertThat(parent.toFile().list()).containsExactlyInAnyOrder("job", "module.wasm");
    ExportSection exports = Parser.parse(module).exportSection();
    assertThat(IntStream.range(0, exports.exportCount()).mapToObj(i -> exports.getExport(i).name()))
        .containsExactlyInAnyOrder(
            "memory",
            "_start",
            "gridspan_stack",
            "asyncify_start_unwind",
            "asyncify_stop_unwind",
            "asyncify_start_rewind",
            "asyncify_stop_rewind",
            "asyncify_get_state");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "mpi.h|MPI_Win w; MPI_File_sync(0);|cannot use MPI_Win, MPI_File_sync;",
        "mpi.h|MPI_Bcast(0, 1, MPI_LONG_DOUBLE, 0, MPI_COMM_WORLD);|cannot use MPI_LONG_DOUBLE;",
        "mpi.h|MPI_Comm_create_group(0, 0, 0, 0);|cannot use MPI_Comm_create_group;",
        "pthread.h|pthread_create(0, 0, 0, 0);|cannot use pthread_create;",
        "omp.h|omp_get_num_threads();|cannot use omp_get_num_threads;",
        "setjmp.h|jmp_buf b;|cannot use jmp_buf;",
        "unistd.h|fork();|cannot use fork;",
        "stdlib.h|system(\"ls\");|cannot use system;",
        "sys/socket.h|return shutdown(0, 0);|cannot use sock_shutdown;",
        "execinfo.h|;|cannot use the header execinfo.h;",
        "mpi.h|int dgemm_(void); dgemm_();|have no dgemm_;",
        "mpi.h|int MPI_Comm_spawn(void); MPI_Comm_spawn();|cannot use MPI_Comm_spawn;",
        "mpi.h|return 1 +;|do not compile for portable ranks"
      })
  void namesWhatAPortableRankCannotUse(String header, String body, String verdict)
      throws IOException {
    write("main.c", "#include <%s>\nint main(void) { %s }\n".formatted(header, body));
    assertRefused(verdict);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a.txt|text|b.txt|text|need a C file with a main function",
        "a.cpp|int main() {}|b.c|int f;|cannot use C++",
        "a.f90|end|b.txt|text|cannot use Fortran",
        "a.c|int main(void) {}|b.c|int main(void) {}|defines main twice",
        "a.c|int f(void); int main(void) { f(); }|b.c|void f(int x) {}|cannot call f,",
        "a.c|void main(void) {}|b.txt|text|need int main(void) or"
      })
  void saysWhyFilesMakeNoProgram(
      String name, String text, String otherName, String otherText, String verdict)
      throws IOException {
    write(name, text);
    write(otherName, otherText);
    assertRefused(verdict);
  }

  @Test
  void theCompilerSeesNoFileOutsideTheJob() throws IOException {
    Path other = Files.writeString(parent.resolve("other.h"), "int main(void) {}");
    write("main.c", "#include \"" + other + "\"\n");
    assertRefused("cannot use the header " + other);
  }

  @Test
  void namesMissingToolsAndWantsASandbox() throws Exception {
    write("main.c", "int main(void) {}");
    Path bin = Files.createDirectory(parent.resolve("bin"));
    SiteEnvironment site = Modules.site(Map.of("PATH", bin.toString()));
    assertThatExceptionOfType(PortableFailure.class)
        .isThrownBy(() -> buildAt(site, true))
        .withMessageEndingWith("clang lld wasi-libc libclang-rt-dev-wasm32 binaryen");

    WasmTools tools = WasmTools.find(Modules.site(Map.of()));
    for (Path tool : List.of(tools.clang(), tools.linker(), tools.optimizer())) {
      Files.createSymbolicLink(bin.resolve(tool.getFileName()), tool);
    }
    assertThatExceptionOfType(PortableFailure.class)
        .isThrownBy(() -> buildAt(site, false))
        .withMessageContainingAll("only in a sandbox", "bubblewrap is not installed");
    buildAt(site, true);
    assertThat(ModuleImports.foreign(parent.resolve("module.wasm"))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-O3 -g -Wall -DN=4 -U X -I inc -lm|-O3 -DN=4 -UX -Iinc|''",
        "-std=c23 -ffast-math -march=native -lblas|-std=c2x -ffast-math|-march=native -lblas",
        "-I /opt/x -o out @more -Xclang -DX -Wl,-z|''|-I /opt/x -o out @more -Xclang -DX -Wl,-z",
        "-fplugin=x.so -D|''|-fplugin=x.so -D"
      })
  void keepsTheFlagsThatSayWhatTheSourceMeans(String given, String kept, String ignored) {
    assertThat(PortableFlags.of(Words.split(given)))
        .isEqualTo(new PortableFlags(Words.split(kept), Words.split(ignored)));
  }

  private void buildAt(SiteEnvironment site, boolean unconfinedOk) throws Exception {
    new PortableBuild(Modules.options("", unconfinedOk), site, new PrintWriter(messages))
        .run(PortableJob.of(folder), parent.resolve("module.wasm"));
  }

  private void assertRefused(String verdict) {
    assertThatExceptionOfType(PortableFailure.class)
        .isThrownBy(() -> Modules.build(PortableJob.of(folder), "", messages))
        .satisfies(
            failure -> assertThat(failure.getMessage()).as("%s", messages).contains(verdict));
    assertThat(parent).isDirectoryNotContaining("glob:**{.wasm,.gridspan-build*}");
  }

  private void write(String path, String text) throws IOException {
    Files.createDirectories(folder.resolve(path).resolveSibling("."));
    Files.writeString(folder.resolve(path), text);
  }
}
