package io.gridspan.gateway.net;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.Channel;
import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class LobbyTest {
  private final List<String> log = new ArrayList<>();
  private final Lobby lobby = new Lobby("the port", 2, Duration.ofSeconds(10), log::add);

  private EmbeddedChannel caller() {
    EmbeddedChannel channel = new EmbeddedChannel();
    channel.freezeTime();
    lobby.enter(channel);
    return channel;
  }

  @Test
  void dropsOnlyThoseThatHaveNotProvedThemselvesInTime() {
    EmbeddedChannel idle = caller();
    EmbeddedChannel proved = caller();
    lobby.leave(proved);
    for (EmbeddedChannel channel : List.of(idle, proved)) {
      channel.advanceTimeBy(10, TimeUnit.SECONDS);
      channel.runScheduledPendingTasks();
    }
    assertThat(List.of(idle.isOpen(), proved.isOpen())).containsExactly(false, true);
    assertThat(log).singleElement().asString().contains("within 10 s");
  }

  @Test
  void theOldestMakesRoomForTheNewest() {
    assertThat(List.of(caller(), caller(), caller()))
        .map(Channel::isOpen)
        .containsExactly(false, true, true);
  }

  @Test
  void aFloodOfLinesBecomesOneWithACount() {
    AtomicLong clockNs = new AtomicLong();
    ThrottledLog throttled = new ThrottledLog(log::add, clockNs::get);
    List.of("one", "two", "three").forEach(throttled);
    clockNs.set(TimeUnit.SECONDS.toNanos(10));
    throttled.accept("four");
    assertThat(log).containsExactly("one", "four (and 2 more since the last report)");
  }
}
