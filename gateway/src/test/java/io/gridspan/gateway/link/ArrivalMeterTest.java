package io.gridspan.gateway.link;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ArrivalMeterTest {
  private final ArrivalMeter meter = new ArrivalMeter();

  @Test
  void countsWaitsInsideAChunkButNotTheIdleTimeBeforeIt() {
    long startNs = TimeUnit.SECONDS.toNanos(60);
    assertThat(meter.onRead(64 * 1024, startNs)).isNull();
    meter.onWait(startNs + 100);
    assertThat(meter.onRead(64 * 1024, startNs + 900))
        .isEqualTo(new LinkMessage.Arrival(128 * 1024, 800));
  }

  @Test
  void bytesThatCameWithoutAWaitCountToo() {
    long startNs = TimeUnit.SECONDS.toNanos(60);
    meter.onWait(startNs);
    meter.onWait(startNs + 300);
    LinkMessage.Arrival report = null;
    for (int record = 0; record < 8; record++) {
      report = meter.onRead(16 * 1024, startNs + 500 + record);
    }
    assertThat(report).isEqualTo(new LinkMessage.Arrival(128 * 1024, 500));
  }
}
