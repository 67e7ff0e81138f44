package io.gridspan.core.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SitesTest {
  @Test
  void parsesEveryPartOfASite() {
    assertThat(Site.parse("north-1:12:mpich@[fe80::1%eth0]:7000"))
        .isEqualTo(
            new Site(
                "north-1",
                12,
                Optional.of(Mpi.MPICH),
                Optional.of(new Address("fe80::1%eth0", 7000))));
  }

  @Property(seed = "1")
  void readsBackWhatItPrints(
      @ForAll @IntRange(min = 1, max = Site.MAX_RANKS) int ranks,
      @ForAll Optional<Mpi> mpi,
      @ForAll @IntRange(max = 65535) int port) {
    Optional<Address> address =
        port == 0
            ? Optional.empty()
            : Optional.of(new Address(port % 2 == 0 ? "::1" : "a.b", port));
    Site site = new Site("s" + ranks, ranks, mpi, address);
    assertThat(Site.parse(site.toString())).isEqualTo(site);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a|NAME:RANKS",
        "a:1:mpich:x|NAME:RANKS",
        ":2|name",
        "a b:2|name",
        "a:0|ranks",
        "a:-1|ranks",
        "a:+1|ranks",
        "a:99999999999|ranks",
        "a:2:lam|openmpi or mpich",
        "a:2@host|HOST:PORT",
        "a:2@:80|HOST:PORT",
        "a:2@::1:80|HOST:PORT",
        "a:2@host:0|port",
        "a:2@host:65536|port"
      })
  void saysWhichPartIsWrong(String text, String complaint) {
    assertThatThrownBy(() -> Site.parse(text)).hasMessageContaining(complaint);
  }

  @Property(seed = "2")
  void acceptsOrExplainsAnyText(@ForAll @Size(max = 12) List<@IntRange(max = 9) Integer> picks) {
    String text =
        picks.stream().map(pick -> "" + "a1:@[]0 é-".charAt(pick)).collect(Collectors.joining());
    Throwable refusal = catchThrowable(() -> Site.parse(text));
    assertThat(refusal == null || refusal.getClass() == IllegalArgumentException.class).isTrue();
  }

  @Test
  void numbersRanksInTheOrderOfTheSites() {
    Sites sites = Sites.parse("b:3", "a:1", "c:2");
    assertThat(
            List.of(sites.firstRank(0), sites.firstRank(1), sites.firstRank(2), sites.totalRanks()))
        .containsExactly(0, 3, 4, 6);
  }

  @Test
  void refusesTwoSitesOfOneName() {
    assertThatThrownBy(() -> Sites.parse("a:1", "a:2"))
        .hasMessageContaining("two sites are named a");
  }

  @Test
  void parsesPortRanges() {
    assertThat(PortRange.parse("5000-5010")).isEqualTo(new PortRange(5000, 5010));
    assertThat(PortRange.parse("5000")).isEqualTo(new PortRange(5000, 5000));
    assertThatThrownBy(() -> PortRange.parse("5000-4999")).hasMessageContaining("last port");
  }
}
