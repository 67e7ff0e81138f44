package io.gridspan.core.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class CalleeTest {
  private static final Address RELAY = new Address("relay", 7);
  private static final RelayTicket TICKET = new RelayTicket("room", "secret");

  @ParameterizedTest
  @CsvSource({"a:1,b:1@h:1", "b:1,a:1@h:1", "b:1@h:2,a:1@h:1"})
  void exactlyOneOfTwoSitesCallsTheOther(String caller, String called) {
    Optional<RelayRoute> unused = Optional.of(new RelayRoute(RELAY, TICKET));
    assertThat(Callee.of(Site.parse(caller), Site.parse(called), unused))
        .contains(new Callee(new Address("h", 1), Optional.empty()));
    assertThat(Callee.of(Site.parse(called), Site.parse(caller), unused)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"a:1,c:1", "a:1,b:1@h:1", "a:1@h:2,b:1@h:1"})
  void bothCallTheRelayIfItIsNeededOrChosen(String one, String other) {
    var relay = Optional.of(new RelayRoute(RELAY, TICKET, Set.of(Set.of("a", "b"))));
    Callee wanted = new Callee(RELAY, Optional.of(TICKET));
    assertThat(Callee.of(Site.parse(one), Site.parse(other), relay)).contains(wanted);
    assertThat(Callee.of(Site.parse(other), Site.parse(one), relay)).contains(wanted);
  }

  @Test
  void nobodyCallsWithoutAnAddressOrARelay() {
    assertThat(Callee.of(Site.parse("b:1"), Site.parse("a:1"), Optional.empty())).isEmpty();
  }
}
