package io.gridspan.portal.store.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gridspan.core.agent.Task;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.store.Blob;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Archives come from the system's tar, and from the JDK's zip. */
class UnpackerTest {
  private static final int LIMIT = 1 << 20;

  @TempDir static Path scratch;

  @ParameterizedTest
  @ValueSource(strings = {"--format=gnu -z", "--format=pax", "--format=ustar -J", "--sparse -j"})
  void readsWhatTarWrites(String options) throws Exception {
    byte[] tar =
        tar(
            options,
            """
            mkdir -p p/obj p/src; printf 1 > "p/src/$(printf 'caf\\303\\251 x.c')"; printf 2 > p/run
            ln p/run p/hard; ln -s src p/alias; ln -s ../run p/src/soft; printf junk > p/._run""");
    assertThat(unpack(tar))
        .isEqualTo(
            Map.of(
                "p/obj/.keep", "",
                "p/src/caf\u00e9 x.c", "1",
                "p/alias/caf\u00e9 x.c", "1",
                "p/run", "2",
                "p/hard", "2",
                "p/src/soft", "2",
                "p/alias/soft", "2"));
  }

  @Test
  void readsZipsFromWindows() throws IOException {
    for (Charset names : List.of(UTF_8, Charset.forName("IBM437"))) {
      assertThat(unpack(zip(names, "src\\caf\u00e9.c", "x")))
          .isEqualTo(Map.of("src/caf\u00e9.c", "x"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"../x", "a/../../x", "/etc/x", "..\\x", "\\x"})
  void refusesNamesThatLeadOut(String name) throws IOException {
    assertRefused(zip(UTF_8, name, "x"), "leads out");
  }

  @Test
  void refusesLinksThatLeadOutOrNowhereAndDevices() throws Exception {
    assertRefused(tar("", "ln -s /etc/passwd x"), "the link 'x' leads out");
    assertRefused(tar("", "mkdir d; ln -s ../.. d/up"), "the link 'd/up' leads out");
    assertRefused(tar("", "ln -s b a; ln -s a b"), "in a circle");
    assertRefused(tar("", "mkdir d; touch d/f; ln -s ../d d/self"), "in a circle");
    assertRefused(tar("", "mkfifo pipe"), "a device or a pipe");
  }

  @Test
  void refusesWhatExpandsTooFar() throws Exception {
    assertRefused(tar("--sparse", "truncate -s 7G hole"), "may expand to 1 MiB");
    assertRefused(tar("-S --format=pax", "truncate -s 100G hole"), "sparse file of over 2 GiB");
    assertRefused(tar("-z", "truncate -s 600K a; ln -s a b"), "may expand to 1 MiB");
    assertRefused(tar("-z", "seq 10001 | xargs touch"), "over 10000 files");
    ByteArrayOutputStream padded = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(padded)) {
      out.write(tar("", "touch a"));
      out.write(new byte[17 << 20]);
    }
    assertRefused(padded.toByteArray(), "far larger");
  }

  @Property(seed = "14")
  void neverTakesDamagedContentForWhole(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    String content = new java.math.BigInteger(800, random).toString();
    byte[] archive = random.nextBoolean() ? zip(UTF_8, "x.c", content) : tgz(content);
    archive[random.nextInt(archive.length)] ^= (byte) random.nextInt(1, 256);
    byte[] damaged =
        Arrays.copyOf(archive, archive.length - random.nextInt(2) * random.nextInt(99));
    try {
      assertThat(unpack(damaged).values()).containsExactly(content);
    } catch (Refusal refusal) {
      assertThat(refusal).hasMessageContaining("archive");
    }
  }

  private static void assertRefused(byte[] archive, String cause) {
    assertThatThrownBy(() -> unpack(archive))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(cause);
  }

  /** A file's content stands in for its digest. */
  private static Map<String, String> unpack(byte[] archive) throws IOException {
    Path file = Files.write(Files.createTempFile("archive", ""), archive);
    try {
      Unpacker.Sink sink =
          (in, meter) -> {
            byte[] content = in.readNBytes(LIMIT + 1);
            meter.accept(content.length);
            return new Blob(new String(content, UTF_8), content.length);
          };
      return new Unpacker(sink, LIMIT)
          .unpack(file, "x.tgz").stream()
              .collect(Collectors.toMap(Task.Input::path, Task.Input::sha256));
    } finally {
      Files.delete(file);
    }
  }

  private static byte[] tar(String options, String script) throws Exception {
    Process shell =
        new ProcessBuilder("sh", "-ec", script + "\ntar " + options + " -cf - .")
            .directory(Files.createTempDirectory(scratch, "").toFile())
            .start();
    byte[] archive = shell.getInputStream().readAllBytes();
    assertThat(shell.waitFor())
        .as(new String(shell.getErrorStream().readAllBytes(), UTF_8))
        .isZero();
    return archive;
  }

  private static byte[] tgz(String content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (var tar = new TarArchiveOutputStream(new GZIPOutputStream(bytes))) {
      TarArchiveEntry entry = new TarArchiveEntry("x.c");
      entry.setSize(content.length());
      entry.setModTime(0);
      tar.putArchiveEntry(entry);
      tar.write(content.getBytes(UTF_8));
      tar.closeArchiveEntry();
    }
    return bytes.toByteArray();
  }

  private static byte[] zip(Charset names, String name, String content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes, names)) {
      zip.putNextEntry(new ZipEntry(name));
      zip.write(content.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }
}
