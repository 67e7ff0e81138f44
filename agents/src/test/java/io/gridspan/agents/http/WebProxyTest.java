package io.gridspan.agents.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebProxyTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "https://hub.example|''|secure.example/<unresolved>:3128",
        "http://hub.example:8080|other.example|plain.example/<unresolved>:80",
        "https://myhub.example|hub.example|secure.example/<unresolved>:3128",
        "https://a.Hub.example|x, .hub.example|direct",
        "https://hub.example|*|direct",
        "http://127.0.0.1:8080|''|direct",
        "http://localhost|''|direct"
      })
  void followsTheUsualVariables(String portal, String exempt, String expected) {
    Map<String, String> environment =
        Map.of(
            "HTTPS_PROXY",
            "http://secure.example:3128/",
            "http_proxy",
            "plain.example",
            "no_proxy",
            exempt);
    assertThat(
            WebProxy.to(URI.create(portal), environment)
                .map(proxy -> proxy.address().toString())
                .orElse("direct"))
        .isEqualTo(expected);
  }

  @Test
  void aProxysPasswordIsRefusedAndNotShown() {
    Map<String, String> environment = Map.of("https_proxy", "http://me:hush@proxy.example:1");
    assertThatThrownBy(() -> WebProxy.to(URI.create("https://hub.example"), environment))
        .hasMessageContaining("https_proxy must be")
        .hasMessageNotContaining("hush");
  }
}
