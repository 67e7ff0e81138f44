package io.gridspan.portal.guests;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReachTest {
  @ParameterizedTest
  @CsvSource({
    "127.0.0.1, http://127.0.0.1:8080, set listen to 0.0.0.0 and public-url",
    "::1, http://[::1]:8080, set listen",
    "LOCALHOST, http://192.0.2.1:8080, set listen",
    "0.0.0.0, http://127.0.0.1:8080, set public-url",
    "0.0.0.0, http://LocalHost, set public-url",
  })
  void namesTheSettingThatKeepsOtherMachinesOut(String listen, String url, String advice) {
    assertThat(Reach.warning(listen, 8080, url)).contains("other machines cannot", advice);
  }

  @ParameterizedTest
  @CsvSource({
    "0.0.0.0, http://grid.example.org:8080",
    "192.0.2.1, http://192.0.2.1:8080",
    "127.0.0.1, https://localhost.example.org",
  })
  void isSilentOnANetworkOrBehindAProxy(String listen, String url) {
    assertThat(Reach.warning(listen, 8080, url)).isEmpty();
  }
}
