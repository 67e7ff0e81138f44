package io.gridspan.gateway.record;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.job.Sites;
import io.gridspan.gateway.rank.RecordingLine;
import io.gridspan.gateway.testing.FakeTimer;
import io.gridspan.gateway.wire.Endpoints;
import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class KeepersTest {
  private final FakeTimer timer = new FakeTimer();
  private final List<EmbeddedChannel> channels =
      List.of(new EmbeddedChannel(), new EmbeddedChannel());
  private int unstored;
  private final Keepers keepers =
      new Keepers(
          new Endpoints(Sites.parse("a:1", "b:2")),
          1,
          timer,
          (stream, bytes) -> unstored += bytes.length);
  private final List<RecordingLine.Listener> ranks =
      channels.stream().map(one -> keepers.accept(new RecordingLine(one), -1, 7, "node")).toList();

  @Test
  void readsNoFasterThanTheHomeSiteStores() {
    while (channels.get(1).config().isAutoRead()) {
      ranks.get(0).onRecords(new byte[1 << 16]);
      assertThat(unstored).isLessThan(9 << 20);
    }
    assertThat(channels.get(0).config().isAutoRead()).isFalse();

    CompletableFuture<Void> drained = keepers.finish();
    passSeconds(60);
    assertThat(drained).isNotDone();
    keepers.onStored(unstored);
    assertThat(channels).allMatch(channel -> channel.config().isAutoRead());
  }

  @Test
  void holdsEveryKeeperUntilTheLastHasDelivered() {
    ranks.get(0).onRecorded(0);
    assertThat(channels).allMatch(EmbeddedChannel::isOpen);
    ranks.get(1).onRecorded(0);
    for (int round = 0; round < Sounding.FIRST_ROUNDS; round++) {
      ranks.get(0).onTime(round);
    }
    assertThat(channels).noneMatch(EmbeddedChannel::isOpen);
    assertThat(keepers.finish()).isDone();
  }

  @Test
  void givesUpOnAKeeperThatIsSilentAfterTheEnd() {
    CompletableFuture<Void> drained = keepers.finish();
    passSeconds(9);
    assertThat(drained).isNotDone();
    passSeconds(2);
    assertThat(drained).isDone();
    assertThat(channels).noneMatch(EmbeddedChannel::isOpen);
  }

  private void passSeconds(int seconds) {
    for (int second = 0; second < seconds; second++) {
      timer.pass(Duration.ofSeconds(1));
    }
  }
}
