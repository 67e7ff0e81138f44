package io.gridspan.portal.traces.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gridspan.portal.common.Refusal;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Only texts are compared here; nothing is resolved or fetched. */
final class AllowedHostsTest {
  private final AllowedHosts hosts = new AllowedHosts(List.of("Data.example", "lab.example:8080"));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "https://data.example/a b.json",
        "HTTP://DATA.example:80/é",
        "http://lab.example:8080/"
      })
  void allowsAListedHostAtItsPort(String url) {
    assertThat(hosts.check(url).getHost()).endsWithIgnoringCase(".example");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "https://data.example:8080/",
        "http://lab.example/",
        "https://sub.data.example/",
        "https://data.example.other.example/",
        "https://data.example@other.example/",
        "https://other.example#data.example",
        "https://other.example\\@data.example/",
        "https://me:secret@data.example/",
        "ftp://data.example/",
        "data.example/x"
      })
  void refusesAnyOther(String url) {
    assertThatThrownBy(() -> hosts.check(url))
        .isInstanceOf(Refusal.class)
        .hasMessageNotContaining("secret");
  }

  @Test
  void holdsARedirectToTheSameRules() {
    URI from = hosts.check("https://data.example/runs/a");
    assertThat(hosts.checkRedirect(from, "b")).hasToString("https://data.example/runs/b");
    assertThatThrownBy(() -> hosts.checkRedirect(from, "//other.example/"))
        .hasMessageContaining("traces.hosts");
    assertThatThrownBy(() -> hosts.checkRedirect(from, "http://data.example/"))
        .hasMessageContaining("plain HTTP");
  }
}
