package io.gridspan.agents.spool;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.job.OutputKind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PartFolderTest {
  @TempDir Path path;

  @Test
  void oneProcessGetsTheSeatEver() throws IOException {
    Seat seat = new PartFolder(path).seat();

    assertThat(seat.take()).isTrue();
    assertThat(seat.take() || seat.bar()).isFalse();
    assertThat(seat.isHolderAlive()).isTrue();
  }

  @Test
  void aBarredSeatHasNoHolder() throws IOException {
    Seat seat = new PartFolder(path).seat();

    assertThat(seat.bar()).isTrue();
    assertThat(seat.take() || seat.isHolderAlive()).isFalse();
  }

  @Test
  void aSupervisorOnAnotherNodeLivesByItsHeartbeat() throws IOException {
    Seat seat = new PartFolder(path).seat();
    Files.writeString(seat.file(), "1 another-boot/1\nanother-node\n");
    Files.setLastModifiedTime(seat.file(), FileTime.from(Instant.now().minusSeconds(3600)));
    assertThat(seat.isHolderAlive()).isFalse();

    assertThat(seat.touch()).isTrue();
    assertThat(seat.isHolderAlive()).isTrue();
  }

  @Test
  void outputKeepsItsStartAndOneNoticeWithinTheLimit() throws IOException {
    PartFolder folder = new PartFolder(path);
    Random random = new Random(5);
    ByteArrayOutputStream written = new ByteArrayOutputStream();
    try (Spool spool = new Spool(folder, 10_000)) {
      spool.stream(OutputKind.BUILD).write(new byte[1000]);
      while (written.size() < 30_000) {
        byte[] bytes = new byte[random.nextInt(700)];
        random.nextBytes(bytes);
        written.write(bytes);
        spool.stream(OutputKind.STDOUT).write(bytes);
      }
    }

    byte[] kept = Files.readAllBytes(folder.output(OutputKind.STDOUT));
    String notice = Files.readString(folder.output(OutputKind.STDERR));
    assertThat(written.toByteArray()).startsWith(kept);
    assertThat(notice).containsOnlyOnce("limit of 10000 bytes");
    assertThat(1000 + kept.length + notice.length()).isEqualTo(10_000);
  }

  @Test
  void resultsAreNewOrChangedRegularFiles() throws IOException {
    Path work = Files.createDirectory(path.resolve("work"));
    Path secret = Files.writeString(path.resolve("secret"), "s");
    Files.writeString(work.resolve("same"), "1");
    Files.setLastModifiedTime(
        Files.writeString(work.resolve("changed"), "1"), FileTime.fromMillis(0));
    Baseline.of(work).writeTo(path.resolve("baseline"));
    Files.writeString(work.resolve("changed"), "2");
    Files.writeString(Files.createDirectory(work.resolve("sub")).resolve("new"), "");
    Files.createSymbolicLink(work.resolve("link"), secret);
    Files.createSymbolicLink(work.resolve("way-out"), path);

    Baseline baseline = Baseline.read(path.resolve("baseline"));

    assertThat(baseline.changesIn(work, 2))
        .isEqualTo(new Baseline.Changes(List.of(Path.of("changed"), Path.of("sub/new")), false));
    assertThat(baseline.changesIn(work, 1).incomplete()).isTrue();
  }
}
