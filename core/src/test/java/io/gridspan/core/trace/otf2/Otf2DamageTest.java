package io.gridspan.core.trace.otf2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Limits;
import io.gridspan.core.trace.index.Summary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Otf2DamageTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"traces.otf2", "traces.def", "traces/0.def", "traces/0.evt"})
  void aFileCutAnywhereIsNamedWithItsPosition(String file) throws IOException {
    write(5);
    byte[] whole = Files.readAllBytes(folder.resolve(file));
    for (int length = 0; length < whole.length; length++) {
      Files.write(folder.resolve(file), Arrays.copyOf(whole, length));
      assertRefused("run/" + file + ", byte " + length + ": the file is cut short");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"traces.def", "traces/0.def", "traces/1.evt"})
  void aMissingFileIsNamed(String file) throws IOException {
    write(5);
    Files.delete(folder.resolve(file));

    assertThatThrownBy(this::summary).hasMessageMatching("run/" + file + ": .*missing.*");
  }

  @Test
  void aLostChunkOrAStretchOfZerosIsNoticed() throws IOException {
    write(30_000);
    assertThat(summary().calls()).isEqualTo(60_000);
    Path file = folder.resolve("traces/0.evt");
    byte[] whole = Files.readAllBytes(file);
    int chunk = Otf2Writer.EVENT_CHUNK_BYTES;

    Files.write(file, Arrays.copyOf(whole, chunk));
    assertRefused("the file is cut short");
    Files.write(file, Arrays.copyOfRange(whole, chunk, whole.length));
    assertRefused("but its header says");
    Arrays.fill(whole, Layout.HEADER_BYTES + 22 * 100, 8192, (byte) 0);
    Files.write(file, whole);
    assertRefused("run/traces/0.evt, byte 2218: the chunk ends with event 200");
  }

  @Test
  void absurdLengthsFallingTimesAndUnknownRegionsAreRefused() throws IOException {
    write(5);
    Path file = folder.resolve("traces/0.evt");
    byte[] whole = Files.readAllBytes(file);
    int record = Layout.HEADER_BYTES + 9;

    Files.write(file, with(whole, record, EventType.SEND, 0xFF, 0, 0, 0, 0, 1, 0, 0, 0));
    assertRefused("a record claims to have 4294967296 bytes");
    Files.write(file, with(whole, record - 2, 1));
    assertRefused("the time falls");
    Files.write(file, with(whole, record + 1, 0xFF));
    assertRefused("byte 27: region 4294967295 is not defined");
  }

  @Test
  void nestingHasALimit() throws IOException {
    Otf2Writer archive = Otf2Writer.create(folder, 1, "test");
    int region = archive.region("f", Paradigm.USER, RegionRole.FUNCTION);
    EventWriter events = archive.location(0, "", archive.process("", archive.host("", "")));
    for (int i = 0; i <= Limits.DEPTH; i++) {
      events.enter(0, region);
    }
    archive.finish();

    assertRefused("100000 calls open at once");
  }

  private void write(int calls) throws IOException {
    Otf2Writer archive = Otf2Writer.create(folder, 1000, "test");
    int region = archive.region("f", Paradigm.USER, RegionRole.FUNCTION);
    for (int rank = 0; rank < 2; rank++) {
      EventWriter events = archive.location(rank, "", archive.process("", archive.host("", "")));
      events.clockOffset(0, 7);
      for (long call = 0; call < calls; call++) {
        events.enter(2 * call, region);
        events.leave(2 * call + 1, region);
      }
    }
    archive.finish();
  }

  private static byte[] with(byte[] whole, int at, int... bytes) {
    byte[] changed = whole.clone();
    for (int i = 0; i < bytes.length; i++) {
      changed[at + i] = (byte) bytes[i];
    }
    return changed;
  }

  private void assertRefused(String message) {
    assertThatThrownBy(this::summary).isInstanceOf(BadTrace.class).hasMessageContaining(message);
  }

  private Summary summary() throws IOException {
    return Summary.of(Otf2Trace.open(folder.resolve("traces.otf2"), "run/"));
  }
}
