package io.gridspan.portal.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gridspan.portal.common.StoredJson;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupFileTest {
  private static final String NAME = "store/ab/abc";

  @TempDir Path folder;

  @Test
  void aDamagedBackupIsRefusedOrGivesTheSameContents() throws IOException {
    byte[] whole = backup(NAME);
    Random random = new Random(1);
    int refused = 0;
    for (int place = 0; place < whole.length; place++) {
      byte[] damaged = whole.clone();
      damaged[place] ^= (byte) (1 << random.nextInt(8));
      Path data = folder.resolve("data" + place);
      try (BackupFile file = open(damaged)) {
        assertThat(file.table("jobs")).hasContent("1\tone");
        file.unpack(data);
      } catch (IOException e) {
        assertThat(e).as("at byte %d", place).hasMessageContaining("is damaged");
        assertThat(data).doesNotExist();
        refused++;
        continue;
      }
      assertThat(data.resolve(NAME)).as("at byte %d", place).hasContent("contents");
    }
    assertThat(refused).isGreaterThan(whole.length / 3);
  }

  @Test
  void aBackupThatIsCutShortIsRefused() throws IOException {
    byte[] whole = backup(NAME);
    for (int length = 0; length < whole.length; length += 7) {
      byte[] start = Arrays.copyOf(whole, length);
      assertThatThrownBy(() -> open(start)).hasMessageContaining("is damaged");
    }
  }

  @Test
  void noNameLeadsOutOfTheDataFolder() {
    assertThatThrownBy(() -> open(backup("../outside"))).hasMessageContaining("leads out of");
  }

  private BackupFile open(byte[] bytes) throws IOException {
    return BackupFile.open(Files.write(Files.createTempFile(folder, "", ".zip"), bytes));
  }

  private static byte[] backup(String file) throws IOException {
    Manifest manifest =
        new Manifest(
            1,
            "1.0.0",
            "then",
            "5",
            Map.of("jobs", 1L),
            Map.of(),
            1,
            Manifest.sumOf(Manifest.FILES + file),
            List.of());
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      add(zip, Manifest.TABLES + "jobs", "1\tone");
      add(zip, Manifest.FILES + file, "contents");
      add(zip, Manifest.ENTRY, StoredJson.write(manifest));
    }
    return bytes.toByteArray();
  }

  private static void add(ZipOutputStream zip, String name, String text) throws IOException {
    zip.putNextEntry(new ZipEntry(name));
    zip.write(text.getBytes(UTF_8));
  }
}
