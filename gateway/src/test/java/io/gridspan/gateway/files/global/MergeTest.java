package io.gridspan.gateway.files.global;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gridspan.gateway.files.wire.Runs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two applications have both got the file "abcdefgh". */
class MergeTest {
  private static final Stripes FIRST = Stripes.of(new int[] {2, 1}, 0, 1);
  private static final Stripes SECOND = Stripes.of(new int[] {2, 1}, 1, 1);

  @TempDir Path folder;
  private Path path;
  private Version base;

  @BeforeEach
  void get() throws IOException {
    path = Files.writeString(folder.resolve("file"), "abcdefgh");
    base = new Version(path);
  }

  @AfterEach
  void nothingElseIsLeft() {
    base.close();
    assertThat(folder.toFile().list()).containsExactly("file");
  }

  @Test
  void unchangedBytesOfAPieceUndoNothing() throws IOException {
    release(Stripes.WHOLE, "abcDefgh");
    release(Stripes.WHOLE, "AbcdefgH+");
    assertThat(path).hasContent("AbcDefgH+");
  }

  @Test
  void stripesGrowIndependently() throws IOException {
    release(SECOND, "cF12");
    assertThat(Files.readString(path)).isEqualTo("abcdeFgh1\0\0" + "2");
    release(FIRST, "AbdeghXY");
    assertThat(path).hasContent("AbcdeFgh1XY2");
  }

  @Test
  void conflictLeavesTheFileAsItWas() throws IOException {
    release(Stripes.WHOLE, "abcdefgX");
    assertThatThrownBy(() -> release(Stripes.WHOLE, "AbcdefgY")).hasMessageContaining("byte 7");
    assertThatThrownBy(() -> release(Stripes.WHOLE, "abc")).hasMessageContaining("cut it short");
    assertThatThrownBy(() -> release(FIRST, "Ab")).hasMessageContaining("cannot shrink");
    assertThat(path).hasContent("abcdefgX");
  }

  @Test
  void fileThatWasCutShortDoesNotGrowBack() throws IOException {
    release(Stripes.WHOLE, "abc");
    assertThatThrownBy(() -> release(Stripes.WHOLE, "Abcdefgh")).hasMessageContaining("cut it");
    assertThat(path).hasContent("abc");
  }

  @Test
  void writeInPlaceIsNotUndone() throws IOException {
    writeInPlace();
    assertThatThrownBy(() -> release(Stripes.WHOLE, "AbcdefgH")).hasMessageContaining("written in");
    assertThat(path).hasContent("abcdeZgh");
  }

  @Test
  void writeInPlaceIsNoticedAfterTheFileWasReplaced() throws IOException {
    writeInPlace();
    Files.move(Files.copy(path, folder.resolve("next")), path, StandardCopyOption.ATOMIC_MOVE);
    assertThatThrownBy(() -> release(Stripes.WHOLE, "AbcdefgH")).hasMessageContaining("written in");
    assertThat(path).hasContent("abcdeZgh");
  }

  @Test
  void zerosThatACopyHasAddedCountAsWritten() throws IOException {
    release(Stripes.WHOLE, "abcdefgh\1\0\0\0");
    for (String other : new String[] {"\0\1\0\0", "\1\1\0\0", "\0\0\0\0"}) {
      assertThatThrownBy(() -> release(Stripes.WHOLE, "abcdefgh" + other))
          .hasMessageContaining("also added");
    }
    assertThatThrownBy(() -> release(SECOND, "cf\0")).hasMessageContaining("byte 8 was also added");
    release(Stripes.WHOLE, "Abcdefgh\1\0\0\0+");
    assertThat(Files.readString(path)).isEqualTo("Abcdefgh\1\0\0\0+");
  }

  private void writeInPlace() throws IOException {
    FileTime before = Files.getLastModifiedTime(path);
    Files.writeString(path, "abcdeZgh");
    // The clock may not have moved since the get.
    Files.setLastModifiedTime(path, FileTime.fromMillis(before.toMillis() + 1000));
  }

  private void release(Stripes stripes, String copy) throws IOException {
    try (Journal changes = new Journal(path)) {
      changes.add(Runs.of(0, copy.length()), copy.getBytes(US_ASCII));
      new Merge(path, base, stripes, copy.length()).run(changes);
    }
  }
}
