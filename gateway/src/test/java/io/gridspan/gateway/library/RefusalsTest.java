package io.gridspan.gateway.library;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RefusalsTest {
  private Library library;

  @BeforeEach
  void listThem(@TempDir Path folder) throws IOException {
    library = new Library(folder.resolve("library"), folder.resolve("keeper"));
    MpiHeader header =
        new MpiHeader(
            "int MPI_Comm_spawn(MPI_Comm c); int MPI_Comm_join(int fd, MPI_Comm *c);"
                + " int MPI_Barrier(MPI_Comm c); int MPIX_Novelty(MPI_Comm c); int MPIX_Plain(int a);");
    GeneratedSources generated = new GeneratedSources(FunctionTable.of(new Sources()), header);
    Files.writeString(Refusals.fileOf(library), generated.refusals());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "MPI_Comm_spawn",
        "PMPI_Comm_spawn",
        "mpi_comm_spawn_",
        "mpi_comm_spawn__",
        "MPI_COMM_SPAWN",
        "mpi_comm_spawn_f08_",
        "mpi_comm_spawn_f08ts_large_"
      })
  void aFunctionIsKnownByItsNameInEachBinding(String symbol) throws IOException {
    assertThat(Refusals.among(List.of("MPI_Barrier", symbol, "MPI_Comm_spawner"), library))
        .singleElement()
        .asString()
        .startsWith("MPI_Comm_spawn: a job's ranks");
  }

  @Test
  void anUnknownFunctionCountsIfItTakesAHandle() throws IOException {
    assertThat(Refusals.among(List.of("MPIX_Novelty", "MPIX_Plain"), library))
        .containsExactly("MPIX_Novelty: gridspan does not know this function");
  }

  @Test
  void whatTheCxxBindingsImportIsLeftOut() throws IOException {
    String method = "_ZNK3MPI9Intracomm5SpawnEPKcPS2_iRKNS_4InfoEi";
    assertThat(Refusals.among(List.of(method, "MPI_Comm_spawn", "MPI_Comm_join"), library))
        .singleElement()
        .asString()
        .startsWith("MPI_Comm_join");
  }
}
