package io.gridspan.core.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SitePairsTest {
  private static final List<String> SITES = List.of("a", "b", "all");

  @Test
  void aLinkHasNoDirectionAndAllIsEveryLink() {
    assertThat(SitePairs.parse(List.of("a,b", "b , a", "all,a"), SITES))
        .containsExactlyInAnyOrder(Set.of("a", "b"), Set.of("a", "all"));
    assertThat(SitePairs.parse(List.of("all"), SITES))
        .containsExactlyInAnyOrder(Set.of("a", "b"), Set.of("a", "all"), Set.of("b", "all"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"a|two different", "a,a|two different", "a,b,all|two different", "a,c|no site 'c'"})
  void refusesWhatIsNoLinkOfTheJob(String entry, String complaint) {
    assertThatThrownBy(() -> SitePairs.parse(List.of(entry), SITES))
        .hasMessageContaining(complaint);
  }
}
