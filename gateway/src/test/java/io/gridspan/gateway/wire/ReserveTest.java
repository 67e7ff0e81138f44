package io.gridspan.gateway.wire;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ReserveTest {
  private static final int MIB = 1 << 20;

  private final Reserve reserve = new Reserve(3);

  @Test
  void onlyTheIncomingDirectionOfThatLinkCounts() {
    reserve.onProduct(1, 10 * MIB, false);
    reserve.onProduct(2, 10 * MIB, true);
    assertThat(reserve.grant(1, MIB, 100 * MIB)).isZero();
    assertThat(reserve.grant(2, MIB, 100 * MIB)).isEqualTo(39 * MIB);
    assertThat(reserve.grant(2, MIB, 3 * MIB)).isEqualTo(2 * MIB);
  }

  @Test
  void grantsAreBoundedAndQueuesHaveRoomForThem() {
    reserve.onProduct(1, Long.MAX_VALUE, true);
    long given = 0;
    for (int sender = 0; sender < 10_000; sender++) {
      given += reserve.grant(1, 2048, 256 * MIB);
    }
    assertThat(given).isBetween(500L * MIB, 512L * MIB);
    assertThat(reserve.queueBytes()).isGreaterThanOrEqualTo(2 * given);
  }
}
