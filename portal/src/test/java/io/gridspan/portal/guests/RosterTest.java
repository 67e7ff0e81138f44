package io.gridspan.portal.guests;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class RosterTest {
  private static final Instant START = Instant.EPOCH;
  private static final Duration PATIENCE = Duration.ofSeconds(8);

  private final Roster roster = new Roster();
  private final Roster.Seat first = new Roster.Seat(4, 1, 100);

  RosterTest() {
    roster.onAttached(first, "laptop", "192.0.2.1", PATIENCE, START);
  }

  @Test
  void keepsABrokenRankForItsPatience() {
    roster.onBroken(first, START.plusSeconds(1));
    assertThat(roster.list(START.plusSeconds(9))).map(GuestView::connected).containsExactly(false);
    assertThat(roster.list(START.plusSeconds(10))).isEmpty();
  }

  @Test
  void aRankThatResumesKeepsItsCountsAndOutlivesItsOldConnection() {
    roster.onBytes(first, 10, 20);
    Roster.Seat second = new Roster.Seat(4, 1, 101);
    roster.onAttached(second, "laptop", "192.0.2.2", PATIENCE, START.plusSeconds(3));
    roster.onBytes(second, 1, 2);
    roster.onBroken(first, START.plusSeconds(4));
    roster.onGone(first);
    assertThat(roster.list(START.plusSeconds(60)))
        .containsExactly(new GuestView(4, 1, "laptop", "192.0.2.2", START, true, 11, 22));
  }

  @Test
  void staysBoundedWhateverPatienceAGatewayNames() {
    for (int id = 5; id < 3 * Roster.MAX_ENTRIES; id++) {
      Roster.Seat seat = new Roster.Seat(id, 1, id);
      roster.onAttached(seat, "", "", Duration.ofDays(20), START);
      roster.onBroken(seat, START);
    }
    assertThat(roster.list(START))
        .hasSizeLessThanOrEqualTo(Roster.MAX_ENTRIES)
        .anyMatch(guest -> guest.id() == 4);
  }
}
