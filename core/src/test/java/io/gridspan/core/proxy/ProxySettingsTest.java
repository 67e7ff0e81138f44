package io.gridspan.core.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxySettingsTest {
  private static ProxySettings settings(String assignments) {
    Map<String, String> environment = new HashMap<>();
    for (String assignment : assignments.split(";", -1)) {
      String[] parts = assignment.strip().split("=", 2);
      environment.put(parts[0], parts[1]);
    }
    return ProxySettings.of(environment);
  }

  private static String show(Optional<Proxy> proxy) {
    return proxy.map(Proxy::toString).orElse("direct");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "https://hub.example|''|http://secure.example:3128",
        "http://hub.example:8080|other.example|http://plain.example:80",
        "https://myhub.example|hub.example|http://secure.example:3128",
        "https://a.Hub.example|x, .hub.example|direct",
        "https://hub.example|*|direct",
        "https://[2001:db8::1]|[2001:db8::1]|direct",
        "http://127.0.0.1:8080|''|direct",
        "http://[::1]|''|direct",
        "http://localhost|''|direct"
      })
  void thePortalFollowsTheUsualVariables(String portal, String exempt, String expected) {
    ProxySettings settings =
        settings(
            "HTTPS_PROXY=http://secure.example:3128/; http_proxy=plain.example; no_proxy="
                + exempt);
    assertThat(show(settings.forPortal(URI.create(portal)))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "https_proxy=w:1|direct|http://w:1|http://w:1",
        "https_proxy=w:1; ALL_PROXY=socks5h://s|direct|socks5://s:1080|http://w:1",
        "all_proxy=SOCKS5://[::2]:9|direct|socks5://[::2]:9|socks5://[::2]:9",
        "all_proxy=socks4://s|direct|direct|direct",
        "https_proxy=w:1; no_proxy=example|direct|direct|direct",
        "https_proxy=w:1; GRIDSPAN_PROXY=none|direct|direct|direct",
        "no_proxy=*; GRIDSPAN_PROXY=c_1:2|http://c_1:2|direct|http://c_1:2",
        "https_proxy=w:1; GRIDSPAN_PROXY=c:2; GRIDSPAN_NO_PROXY=example|direct|direct|http://w:1"
      })
  void aChosenProxyComesFirstAndAUsualOneIsALinksSecondWay(
      String environment, String chosen, String fallback, String portal) {
    ProxySettings settings = settings(environment);
    assertThat(show(settings.chosenFor("b.example"))).isEqualTo(chosen);
    assertThat(show(settings.fallbackFor("b.example"))).isEqualTo(fallback);
    assertThat(show(settings.forPortal(URI.create("https://b.example")))).isEqualTo(portal);
  }

  @Test
  void aLoginComesFromAFileButNeverFromTheCommandLine(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("login"), "\uFEFFme:a:b%41 \r\n");
    Map<String, String> environment = Map.of(ProxySettings.LOGIN_FILE, file.toString());
    assertThat(ProxySettings.ofOption("p:1", environment).chosenFor("h").flatMap(Proxy::login))
        .contains(new Login("me", "a:b%41 "));
    assertThatThrownBy(() -> ProxySettings.ofOption("http://me:hush@p:1", environment))
        .hasMessageContaining("--proxy takes no user or password")
        .hasMessageNotContaining("hush");
    for (String wrong : new String[] {"hush", "me:hush\nmore", "me:" + "hush".repeat(64)}) {
      Files.writeString(file, wrong);
      assertThatThrownBy(() -> ProxySettings.of(environment))
          .hasMessageStartingWith("cannot use GRIDSPAN_PROXY_LOGIN_FILE")
          .hasMessageNotContaining("hush");
    }
    Files.delete(file);
    assertThatThrownBy(() -> ProxySettings.of(environment)).hasMessageContaining("no such file");
  }

  @ParameterizedTest
  @CsvSource({"https://me:hush@p:1", "http://me:hush", "me:hush@p:0", "p:1/hush", ":hush@p"})
  void aWrongProxyIsNamedAndNotShown(String url) {
    assertThatThrownBy(() -> settings("https_proxy=" + url).forPortal(URI.create("https://hub")))
        .hasMessageStartingWith("cannot use https_proxy: ")
        .hasMessageNotContaining("hush");
  }

  @Property(seed = "8")
  void anyPasswordComesOutAsItWentIn(
      @ForAll @CharRange(from = ' ', to = '~') @Chars({'ä', '€'}) @StringLength(max = 60)
          String password) {
    Proxy escaped =
        Proxy.parse("socks5://me:" + URLEncoder.encode(password, UTF_8).replace("+", "%20") + "@p");
    assertThat(escaped.login()).contains(new Login("me", password));
    assertThat(escaped).hasToString("socks5://p:1080");
    String bare = password.replace("%", "%z");
    assertThat(Proxy.parse("http://me:" + bare + "@p").login()).contains(new Login("me", bare));
  }

  @Property(seed = "8")
  void anyOtherTextIsAProxyOrIsRefusedUnquoted(
      @ForAll @Chars({':', '/', '@', '[', ']', '%', '1', 'a', '\n'}) @StringLength(max = 8)
          String rest) {
    String url = "http://me:hush" + rest;
    Throwable refusal = catchThrowable(() -> Proxy.parse(url));
    if (refusal == null) {
      assertThat(Proxy.parse(url).toString()).doesNotContain("hush");
    } else {
      assertThat(refusal).isInstanceOf(IllegalArgumentException.class);
      assertThat(refusal).hasNoCause().hasMessageNotContaining("hush");
    }
  }
}
