package io.gridspan.gateway.files.global;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.job.Sites;
import io.gridspan.gateway.files.wire.Fault;
import io.gridspan.gateway.files.wire.FileMessage;
import io.gridspan.gateway.files.wire.FileTally;
import io.gridspan.gateway.files.wire.Op;
import io.gridspan.gateway.files.wire.Runs;
import io.gridspan.gateway.wire.ProtocolException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Site a publishes "abcdefgh" as "open", and for reading only as "fixed". */
class PublisherTest {
  private static final String TOKEN = "0123456789abcdef";

  private final List<FileMessage> replies = new ArrayList<>();
  @TempDir Path folder;
  private Path path;
  private Publisher publisher;

  @BeforeEach
  void publish() throws IOException {
    path = Files.writeString(folder.resolve("file"), "abcdefgh");
    var entries =
        List.of(
            new Publications.Entry("open", 0, path, true),
            new Publications.Entry("fixed", 0, path, false));
    Sites sites = Sites.parse("a:1", "b:1", "c:1");
    var published = new Publications(entries, Duration.ofSeconds(1));
    publisher = new Publisher(published, sites, 0, new FileTally(), Runnable::run, Runnable::run);
  }

  @AfterEach
  void close() {
    publisher.close();
    assertThat(folder.toFile().list()).containsExactly("file");
  }

  @Test
  void changesOfASiteThatIsLostBeforeItsCommitAreDropped() {
    int loan = get("open");
    assertThat(ask(write(loan)).isFailure()).isFalse();
    publisher.onSiteLeft(1);
    assertThat(ask(new FileMessage(Op.COMMIT).file(loan).value(8)).isFailure()).isTrue();
    assertThat(path).hasContent("abcdefgh");
  }

  @Test
  void readerKeepsItsVersionWhileAnotherReleases() {
    int reader = get("fixed");
    int writer = get("open");
    ask(write(writer));
    ask(new FileMessage(Op.COMMIT).file(writer).value(8));
    assertThat(path).hasContent("Xbcdefgh");
    assertThat(ask(new FileMessage(Op.READ).file(reader).runs(Runs.of(0, 8))).word(0))
        .isEqualTo("abcdefgh");
  }

  @Test
  void getFailsIfTheFileIsWrittenInPlaceMeanwhile() throws IOException {
    int loan = get("fixed");
    Files.writeString(path, "ABCDEFGHI");
    assertThat(ask(new FileMessage(Op.READ).file(loan).runs(Runs.of(4, 4))).detail())
        .isEqualTo(Fault.CONFLICT);
  }

  @Test
  void lostApplicationEndsTheWaitOfTheOthers() {
    publisher.handle(1, claim("open", TOKEN, "0", "3", "1", "8"), 0, replies::add);
    publisher.handle(2, claim("open", TOKEN, "1", "3", "1", "8"), 0, replies::add);
    assertThat(replies).isEmpty();
    publisher.onSiteLeft(2);
    assertThat(replies).hasSize(2).allMatch(reply -> reply.word(0).contains("site c is gone"));
  }

  @Test
  void readOnlyFileTakesNoChange() {
    int loan = get("fixed");
    assertThat(ask(write(loan)).detail()).isEqualTo(Fault.READ_ONLY);
    assertThat(ask(new FileMessage(Op.COMMIT).file(loan)).detail()).isEqualTo(Fault.READ_ONLY);
    assertThat(path).hasContent("abcdefgh");
  }

  @Test
  void getWithAWrongWordIsRefusedOrAnsweredInTime() {
    Random random = new Random(Long.getLong("gridspan.seed", 1));
    String[] wrong = {"", "-1", "0", "1", "4097", "99999999999", "../file", "file", "1e3"};
    for (int round = 0; round < 300; round++) {
      String[] words = {"open", TOKEN, "1", "2", "3", "8"};
      words[random.nextInt(words.length)] = wrong[random.nextInt(wrong.length)];
      replies.clear();
      try {
        publisher.handle(1, claim(words), 0, replies::add);
        publisher.advance(Duration.ofSeconds(2).toNanos());
        assertThat(replies).hasSize(1).allMatch(FileMessage::isFailure);
      } catch (ProtocolException refused) {
        assertThat(replies).isEmpty();
      }
    }
  }

  private int get(String name) {
    return ask(claim(name, TOKEN, "0", "1", "1", "1")).file();
  }

  private FileMessage ask(FileMessage request) {
    publisher.handle(1, request, 0, replies::add);
    return replies.remove(0);
  }

  private static FileMessage claim(String... words) {
    return new FileMessage(Op.GET).words(words);
  }

  private static FileMessage write(int loan) {
    return new FileMessage(Op.WRITE).file(loan).runs(Runs.of(0, 1)).words("X");
  }
}
