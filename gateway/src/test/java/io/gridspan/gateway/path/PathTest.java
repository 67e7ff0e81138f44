package io.gridspan.gateway.path;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** The meter and the probe, on a path that delivers up to its product in each round trip. */
class PathTest {
  private static final long TRIP_NS = 100_000_000;
  private static final long PRODUCT = 12_500_000;

  private final PathMeter meter = new PathMeter();
  private final Probe probe = new Probe(meter);
  private long nowNs;
  private long product = PRODUCT;
  private int legs = 1;
  private long mostOffered;

  private void sound(long tripNs) {
    for (int i = 0; i < 8; i++) {
      meter.onRoundTrip(tripNs + (i == 0 ? 50_000_000 : 0), 0, () -> tripNs);
    }
  }

  private void round(long offered, boolean saturated) {
    long delivered = Math.min(offered, product);
    long tripNs = TRIP_NS * Math.max(offered, product) / product;
    nowNs += TRIP_NS;
    probe.onAcknowledged(delivered, nowNs);
    mostOffered = Math.max(mostOffered, offered);
    meter.onRoundTrip(tripNs, offered, () -> tripNs / legs);
    meter.onRound(delivered, TRIP_NS, saturated);
    probe.onRound(delivered, TRIP_NS);
  }

  /** Returns the padding that follows a burst. */
  private long burst(int bytes) {
    nowNs += 2 * TRIP_NS;
    probe.onSent(bytes, nowNs);
    round(bytes, false);
    probe.onPause(4, nowNs);
    long padding = 0;
    while (probe.isRunning()) {
      long offered = Math.min(probe.paddingBytes(0), meter.windowBytes());
      padding += Math.min(offered, product);
      round(offered, false);
    }
    return padding;
  }

  @Test
  void aShortPathGetsTwoStreamsAndNoPaddingDespiteASlowFirstPing() {
    sound(100_000);
    assertThat(burst(1 << 20)).isZero();
    assertThat(StreamCount.wanted(meter, true)).isEqualTo(2);
  }

  @Test
  void smallMessagesGetNoPadding() {
    sound(TRIP_NS);
    assertThat(burst(10_000)).isZero();
  }

  @Test
  void aFileGetsNoPaddingButALaterMessageDoes() {
    sound(TRIP_NS);
    probe.onFileData();
    assertThat(burst(400_000)).isZero();
    assertThat(burst(10_000)).isZero();
    assertThat(burst(400_000)).isPositive();
  }

  @Test
  void paddingIsInProportionToTheBurstAndComesOnce() {
    sound(TRIP_NS);
    assertThat(burst(20_000)).isBetween(800_000L, 3_000_000L);
    assertThat(meter.isFull()).isFalse();
    assertThat(burst(100_000)).isZero();
    assertThat(burst(250_000)).isBetween(10_000_000L, 30_000_000L);
  }

  @Test
  void paddingEndsForGoodWhenThePathIsFull() {
    product = 2_000_000;
    sound(TRIP_NS);
    assertThat(burst(1_000_000)).isBetween(product, 6 * product);
    assertThat(meter.isFull()).isTrue();
    assertThat(meter.productBytes()).isBetween(product - 1, product);
    assertThat(burst(3_000_000)).isZero();
  }

  @Test
  void paddingThroughARelayFitsTheQueueOfOneLeg() {
    product = 2_000_000;
    legs = 2;
    sound(TRIP_NS);
    burst(1_000_000);
    assertThat(meter.isFull()).isTrue();
    assertThat(mostOffered).isBetween(product, product + product / legs);
  }

  @Test
  void paddingIsBoundedOnAPathWithoutLimit() {
    product = 1_000_000_000;
    sound(TRIP_NS);
    assertThat(burst(4_000_000)).isBetween(16_000_000L, 48_000_000L);
    assertThat(meter.isFull()).isFalse();
    assertThat(burst(100_000_000)).isZero();
  }

  /** Three rounds of a megabyte, whose pings are answered after two round trips. */
  private void answerLate(long tcpTripNs) {
    sound(TRIP_NS);
    for (int i = 0; i < 3; i++) {
      meter.onRoundTrip(2 * TRIP_NS, 2_000_000, () -> tcpTripNs);
      meter.onRound(1_000_000, 2 * TRIP_NS, false);
    }
  }

  @Test
  void aBusyGatewayIsNotTakenForAFullPath() {
    answerLate(TRIP_NS);
    assertThat(meter.seemsFull()).isFalse();
  }

  @Test
  void lateAnswersThatTcpSeesTooMeanAFullPath() {
    answerLate(2 * TRIP_NS);
    assertThat(meter.isFull()).isTrue();
  }

  @Test
  void lateAnswersAloneCountWhereTcpEndsAtAProxy() {
    answerLate(100_000);
    assertThat(meter.isFull()).isTrue();
  }

  @Test
  void aNewStreamIsProbedAgainButNotAtEachBreak() {
    sound(TRIP_NS);
    burst(100_000);
    probe.onNewStream();
    assertThat(burst(100_000)).isZero();
    nowNs += 100 * TRIP_NS;
    assertThat(burst(100_000)).isPositive();
    assertThat(burst(100_000)).isZero();
  }

  @Test
  void aLongTransferMeasuresThePathItselfAndKeepsItsQueueShort() {
    sound(TRIP_NS);
    for (int i = 0; i < 20; i++) {
      round(meter.windowBytes(), true);
    }
    assertThat(meter.isFull()).isTrue();
    assertThat(meter.roundTripNs()).isEqualTo(TRIP_NS);
    assertThat(meter.windowBytes()).isBetween(PRODUCT, 3 * PRODUCT / 2);
    assertThat(burst(16_000_000)).isZero();
    assertThat(meter.paceBytesPerSecond(2 * PRODUCT)).isBetween(125_000_000L, 250_000_000L);
    assertThat(meter.paceBytesPerSecond(PRODUCT / 2)).isZero();
  }

  @Test
  void streamsFollowTheProductAndTheKernel() {
    sound(TRIP_NS);
    assertThat(StreamCount.wanted(meter, false)).isEqualTo(9);
    assertThat(StreamCount.wanted(meter, true)).isEqualTo(33);
    meter.onRound(5 * PRODUCT / 4, TRIP_NS, true);
    assertThat(StreamCount.wanted(meter, false)).isEqualTo(9);
    meter.onRound(11 * PRODUCT / 4, TRIP_NS, true);
    assertThat(StreamCount.wanted(meter, false)).isEqualTo(17);
    assertThat(StreamCount.limit(8)).isEqualTo(18);
    assertThat(StreamCount.limit(64)).isEqualTo(2);
  }

  @Test
  void aLongerRouteIsBelievedOnceTheShorterIsForgotten() {
    sound(TRIP_NS);
    sound(2 * TRIP_NS);
    assertThat(meter.roundTripNs()).isEqualTo(TRIP_NS);
    sound(2 * TRIP_NS);
    assertThat(meter.roundTripNs()).isEqualTo(2 * TRIP_NS);
  }
}
