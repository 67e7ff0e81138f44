package io.gridspan.gateway.files.global;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.job.Sites;
import io.gridspan.gateway.files.wire.FileMessage;
import io.gridspan.gateway.files.wire.FileTally;
import io.gridspan.gateway.files.wire.Op;
import io.gridspan.gateway.files.wire.Runs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Site a publishes "abcd" as "field", waits for 60 s, and is linked to site b. */
class GlobalFilesTest {
  private final List<FileMessage> replies = new ArrayList<>();
  private final List<String> log = new ArrayList<>();
  @TempDir Path folder;
  private Path path;
  private GlobalFiles site;
  private long nowNs;
  private boolean hasLeft;
  private boolean otherPublishes;

  @BeforeEach
  void publish() throws IOException {
    path = Files.writeString(folder.resolve("file"), "abcd");
    Sites sites = Sites.parse("a:2", "b:1");
    Duration patience = Duration.ofSeconds(60);
    var published =
        new Publications(List.of(new Publications.Entry("field", 0, path, true)), patience);
    var publisher =
        new Publisher(published, sites, 0, new FileTally(), Runnable::run, Runnable::run);
    GlobalFiles.Post post =
        (to, request, onReply) ->
            onReply.accept(FileMessage.answer().value(otherPublishes ? 1 : 0));
    site = new GlobalFiles(sites, 0, patience, publisher, post, () -> nowNs, log::add);
    site.onLinkUp(1);
  }

  @AfterEach
  void close() {
    site.close();
  }

  @Test
  void releaseOutlastsABrokenLinkWithAllItsChanges() {
    int loan = ask(get("1", "1")).file();
    site.afterRanks(() -> hasLeft = true);
    ask(new FileMessage(Op.WRITE).file(loan).runs(Runs.of(0, 1)).words("A"));
    site.onSiteGone(1);
    pass(59);
    assertThat(hasLeft).isFalse();
    assertThat(site.reasonToStay()).contains("b");
    site.onLinkUp(1);
    ask(new FileMessage(Op.WRITE).file(loan).runs(Runs.of(3, 1)).words("D"));
    assertThat(ask(new FileMessage(Op.COMMIT).file(loan).value(4)).isFailure()).isFalse();
    assertThat(path).hasContent("AbcD");
  }

  @Test
  void lostSiteIsGivenUpAloud() {
    site.afterRanks(() -> hasLeft = true);
    site.onSiteGone(1);
    pass(61);
    assertThat(hasLeft).isTrue();
    assertThat(log).singleElement().asString().contains("site b did not come back in 60 s");
  }

  @Test
  void siteThatTookItsLeaveIsNotAwaited() {
    site.afterRanks(() -> hasLeft = true);
    site.onSiteLeaving(1);
    site.onSiteGone(1);
    pass(0);
    assertThat(hasLeft).isTrue();
  }

  @Test
  void waitForStripesIsExplainedAndEndsWhenNobodyIsLeftToAsk() {
    site.fromRank(get("2", "2"), replies::add);
    pass(0);
    pass(6);
    assertThat(log).singleElement().asString().contains("waiting for all 2 applications", "field");
    assertThat(replies).isEmpty();
    site.onSiteFinished(1);
    pass(0);
    assertThat(replies).hasSize(1).allMatch(reply -> reply.word(0).contains("1 of 2 cannot ask"));
  }

  @Test
  void waitForStripesGoesOnWhileARankMayStillAsk() {
    site.fromRank(get("2", "1"), replies::add);
    site.onSiteFinished(1);
    pass(0);
    pass(30);
    assertThat(replies).isEmpty();
  }

  @Test
  void nameThatBothPublishIsWarnedOf() {
    site.warnOfNamesSharedWith(1);
    assertThat(log).isEmpty();
    otherPublishes = true;
    site.warnOfNamesSharedWith(1);
    assertThat(log).singleElement().asString().contains("a and b both publish 'field'");
  }

  private void pass(int seconds) {
    nowNs += Duration.ofSeconds(seconds).toNanos();
    site.advance();
  }

  private FileMessage ask(FileMessage request) {
    site.fromSite(1, request, replies::add);
    return replies.remove(0);
  }

  private static FileMessage get(String applications, String ranks) {
    return new FileMessage(Op.GET)
        .words("field", "0123456789abcdef", "0", applications, ranks, "1");
  }
}
