package io.gridspan.agents.worker;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.agents.build.Modules;
import io.gridspan.agents.build.PortableJob;
import io.gridspan.agents.host.Finished;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real module with a gateway that only welcomes it: solo, and the C library's system calls. */
final class SoloTest {
  private static final List<String> SEED_AND_STEPS =
      List.of(
          System.getProperty("gridspan.seed", "1"), System.getProperty("gridspan.steps", "400"));

  private final List<String> out = new ArrayList<>();
  private final List<String> err = new ArrayList<>();
  private Path folder;

  /** Keeps the text of each OUTPUT frame. */
  private final class Gateway implements Pipe {
    private final ByteBuffer welcome = ByteBuffer.allocate(64).order(LITTLE_ENDIAN);

    /** For endpoint 7, in a job with one site of two ranks. */
    Gateway() {
      welcome.asIntBuffer().put(new int[] {48, 3 << 8, 0, 7, 7, 1, 2, 0});
      welcome.asIntBuffer().put(8, new int[] {0, 2, 65536, 0, 2, 1000, 65536, 1});
    }

    @Override
    public void send(byte[] frame) {
      ByteBuffer fields = ByteBuffer.wrap(frame).order(LITTLE_ENDIAN);
      assertThat(fields.getInt(0)).isEqualTo(frame.length - 16);
      assertThat(fields.getInt(4)).as("channel and type").isEqualTo(8 << 8);
      (fields.getInt(16) == 1 ? out : err).add(new String(frame, 20, frame.length - 20, UTF_8));
    }

    @Override
    public byte[] receive(int room, int waitMs) {
      byte[] bytes = new byte[Math.min(room, welcome.remaining())];
      assertThat(bytes.length > 0 || waitMs >= 0).as("it does not wait for ever").isTrue();
      welcome.get(bytes);
      return bytes;
    }
  }

  @BeforeEach
  void makeFolder(@TempDir Path parent) throws IOException {
    folder = Files.createDirectory(parent.resolve("job"));
  }

  @Test
  void randomDatatypesAndReductionsMatchOpenMpi() throws Exception {
    Path source = add("solo_types.c");
    assertThat(run(SEED_AND_STEPS)).as("%s", err).isEmpty();

    String program = folder.resolveSibling("native").toString();
    succeed(List.of("mpicc.openmpi", "-o", program, source.toString()));
    String wanted =
        succeed(
            List.of(
                "env",
                "OMPI_MCA_ess_singleton_isolated=1",
                program,
                SEED_AND_STEPS.get(0),
                SEED_AND_STEPS.get(1)));
    assertThat(String.join("", out).lines())
        .hasSizeGreaterThan(Integer.parseInt(SEED_AND_STEPS.get(1)))
        .containsExactlyElementsOf(wanted.lines().toList());
  }

  @Test
  void handlesErrorsFilesClocksArgumentsAndOutput() throws Exception {
    add("solo_alone.c");
    byte[] big = new byte[300_000];
    for (int i = 0; i < big.length; i++) {
      big[i] = (byte) (i % 251);
    }
    Files.write(Files.createDirectory(folder.resolve("data")).resolve("big.bin"), big);
    Files.writeString(folder.resolve("data/notes ü.txt"), "first\r\n");

    assertThat(run(List.of("", "a \"b\" \\0 ??/", "1ü"))).as("%s", err).isEmpty();
    assertThat(out).containsExactly("[program][][a \"b\" \\0 ??/][1ü]\n", "1.50 unfinished\n");
    assertThat(err).containsExactly("one line\n");
  }

  @Test
  void aLongThatOverflowsEndsTheRankWithItsCause() throws Exception {
    Files.writeString(
        folder.resolve("main.c"),
        """
        #include <mpi.h>
        #include <stdio.h>
        int main(void) {
            MPI_Init(0, 0);
            printf("%20000d", 1);
            MPI_Reduce_local(&(long){1 << 30}, &(long){1 << 30}, 1, MPI_LONG, MPI_SUM);
            return MPI_Finalize();
        }
        """);
    assertThat(run(List.of())).startsWith("the program exited with status");
    assertThat(out).containsExactly(" ".repeat(16384), " ".repeat(19999 - 16384) + "1\n");
    assertThat(String.join("", err))
        .contains("portable rank with id 7", "MPI_Reduce_local", "use int64_t");
  }

  private Path add(String name) throws IOException {
    return Files.copy(Path.of("src/test/c", name), folder.resolve(name));
  }

  /** Returns why it failed, or the empty string. */
  private String run(List<String> arguments) throws Exception {
    List<String> paths = PortableJob.of(folder).inputs();
    StringWriter messages = new StringWriter();
    byte[] module = Modules.build(new PortableJob(folder, arguments, paths), "", messages);
    assertThat(messages.toString()).isEmpty();
    Inputs inputs =
        new Inputs(
            (index, start, bytes) -> {
              byte[] file = Files.readAllBytes(folder.resolve(paths.get(index)));
              return Arrays.copyOfRange(
                  file, (int) start, Math.min(file.length, (int) start + bytes));
            });
    return new Program(module, 64 << 20).run(new Imports(new Gateway(), inputs));
  }

  private static String succeed(List<String> command) throws IOException, InterruptedException {
    Finished finished = Finished.run(command, System.getenv(), Duration.ofMinutes(3));
    assertThat(finished.status()).as(finished.err()).isZero();
    return finished.out();
  }
}
