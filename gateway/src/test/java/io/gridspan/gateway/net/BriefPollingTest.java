package io.gridspan.gateway.net;

import static io.gridspan.gateway.net.BriefPolling.POLL_NS;
import static io.netty.channel.SelectStrategy.SELECT;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BriefPollingTest {
  private static final int NEVER = Integer.MAX_VALUE;

  private long nowNs;
  private int polls;
  private final BriefPolling polling = new BriefPolling(() -> nowNs);

  /** Each poll takes a tenth of the time allowed. */
  private int decideAfter(long elapsedNs, int pollsUntilReady) throws Exception {
    nowNs += elapsedNs;
    polls = 0;
    return polling.calculateStrategy(
        () -> {
          nowNs += POLL_NS / 10;
          return ++polls >= pollsUntilReady ? 1 : 0;
        },
        false);
  }

  @Test
  void sleepsAtOnceAfterALongWaitOrLongWork() throws Exception {
    assertThat(decideAfter(10 * POLL_NS, 1)).isEqualTo(SELECT);
    assertThat(polls).isZero();
  }

  @Test
  void pollsWhileEventsFollowCloselyAndThenGivesUp() throws Exception {
    decideAfter(10 * POLL_NS, NEVER);
    assertThat(decideAfter(POLL_NS / 4, 3)).isEqualTo(1);
    assertThat(decideAfter(POLL_NS / 4, NEVER)).isEqualTo(SELECT);
    assertThat(polls).isEqualTo(10);
  }

  @Test
  void neverSleepsOnWaitingTasks() throws Exception {
    assertThat(polling.calculateStrategy(() -> 0, true)).isZero();
  }
}
