package io.gridspan.gateway.files.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gridspan.gateway.files.wire.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExportsTest {
  @TempDir Path top;
  private Exports exports;

  @BeforeEach
  void makeFolders() throws IOException {
    top = top.toRealPath();
    for (String folder : List.of("work/sub", "work2", "data")) {
      Files.createDirectories(top.resolve(folder));
    }
    Files.writeString(top.resolve("work2/secret"), "kept");
    Files.createSymbolicLink(top.resolve("work/out"), Path.of("../work2"));
    Files.createSymbolicLink(top.resolve("work/dangling"), top.resolve("work2/new"));
    Files.createSymbolicLink(top.resolve("work/in"), Path.of("../data"));
    exports = new Exports(top.resolve("work"), List.of(top.resolve("data")));
  }

  @ParameterizedTest
  @CsvSource({"new, work/new", "sub/../new, work/new", "in/x, data/x", "out/../work/x, work/x"})
  void namesThatEndInsideAreServed(String name, String real) throws IOException {
    assertThat(exports.resolve(name)).isEqualTo(top.resolve(real));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"../work2/secret", "out/secret", "out/absent/x", "dangling", "in/../x", "/", ".."})
  void othersAreRefusedAlikeWhetherTheyExistOrNot(String name) {
    assertThatThrownBy(() -> exports.resolve(name))
        .isInstanceOfSatisfying(
            Fault.class, fault -> assertThat(fault.kind()).isEqualTo(Fault.NOT_SERVED));
  }

  @Test
  void aLinkThatAppearsAfterTheCheckLeadsNowhere() throws IOException {
    Path checked = exports.resolve("sub/secret");
    Files.delete(top.resolve("work/sub"));
    Files.createSymbolicLink(top.resolve("work/sub"), top.resolve("work2"));

    assertThat(checked).hasContent("kept");
    assertThatThrownBy(() -> exports.open(checked, Set.of(StandardOpenOption.READ)).close())
        .isInstanceOf(IOException.class);
  }

  @Test
  void deletingALinkKeepsWhatItLeadsTo() throws IOException {
    exports.delete("out");

    assertThat(top.resolve("work/out")).doesNotExist();
    assertThat(top.resolve("work2/secret")).hasContent("kept");
  }
}
