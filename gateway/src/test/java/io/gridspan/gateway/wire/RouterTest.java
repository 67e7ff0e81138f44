package io.gridspan.gateway.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gridspan.core.job.Sites;
import io.gridspan.gateway.testing.TestFrames;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RouterTest {
  private final Endpoints endpoints = new Endpoints(Sites.parse("a:2", "b:3", "c:1"));
  private final Router router = new Router(endpoints, 1);

  private static final class Target implements FrameTarget {
    final List<Integer> destinations = new ArrayList<>();
    int flushes;
    long queued;

    @Override
    public void onFrame(ByteBuf buffer, int index, int size) {
      destinations.add(Frames.destination(buffer, index));
    }

    @Override
    public void flush() {
      flushes++;
    }

    @Override
    public long queuedBytes() {
      return queued;
    }
  }

  private void route(int destination) {
    byte[] frame = TestFrames.message(false, 2, destination, new byte[0]);
    router.onFrame(Unpooled.wrappedBuffer(frame), 0, frame.length);
  }

  @Test
  void routesByDestinationAndFlushesOncePerBatch() {
    Target siteA = new Target();
    Target rank = new Target();
    router.addSite(0, siteA);
    router.addRank(4, rank);
    List.of(0, 4, 1, 0).forEach(this::route);
    router.flush();
    router.flush();
    assertThat(siteA.destinations).containsExactly(0, 1, 0);
    assertThat(rank.destinations).containsExactly(4);
    assertThat(List.of(siteA.flushes, rank.flushes)).containsExactly(1, 1);
  }

  @Test
  void reachesASiteThatIsAppendedLater() {
    assertThatThrownBy(() -> route(6)).hasMessageContaining("endpoint 6 in a job of 6");
    Target late = new Target();
    endpoints.append("late", 1, Endpoints.LOSS_ENDS_JOB);
    router.addSite(3, late);
    route(6);
    assertThat(late.destinations).containsExactly(6);
  }

  @Test
  void refusesToQueueMoreThanFlowControlAllows() {
    Target full = new Target();
    full.queued = Budget.of(endpoints, 0).queueLimit() + 1;
    router.addSite(0, full);
    assertThatThrownBy(() -> route(0)).hasMessageContaining("flow control");
  }

  @ParameterizedTest
  @CsvSource({"a:1,b:1,33554432,50331648", "a:2,b:4,6291456,25165824", "a:1000,b:9000,2048,524288"})
  void sharesTheBudgetAsTheProtocolSays(String here, String there, int allowance, int spare) {
    Budget budget = Budget.of(new Endpoints(Sites.parse(here, there)), 0);
    assertThat(List.of(budget.allowance(), budget.spareCredit())).containsExactly(allowance, spare);
    assertThat(budget.spareCreditOf(false)).isEqualTo(spare);
    assertThat(budget.spareCreditOf(true)).isEqualTo(Math.max(spare, 32 << 20));
  }
}
