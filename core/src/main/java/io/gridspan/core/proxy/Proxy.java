package io.gridspan.core.proxy;

import static io.gridspan.core.Texts.require;

import io.gridspan.core.job.Address;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One proxy. It looks up the names of the hosts that are called through it. */
public record Proxy(Kind kind, Address address, Optional<Login> login) {
  private static final int MAX_URL_CHARS = 2048;

  /** The login ends at the last '@', since people forget to escape those of a password. */
  private static final Pattern URL =
      Pattern.compile(
          "(?:(?<scheme>\\w+)://)?(?:(?<login>.*)@)?(?<host>\\[[^]]*]|[^:/]+)(?<port>:\\d+)?/?");

  private static final String FORM = "a proxy is http://HOST:PORT or socks5://HOST:PORT";

  /** The protocol that a proxy speaks. */
  public enum Kind {
    HTTP(80),
    SOCKS5(1080);

    private final int usualPort;

    Kind(int usualPort) {
      this.usualPort = usualPort;
    }
  }

  /** Parses {@code [SCHEME://][USER:PASSWORD@]HOST[:PORT]}. A complaint quotes none of it. */
  public static Proxy parse(String text) {
    require(text.length() <= MAX_URL_CHARS, "a proxy may have " + MAX_URL_CHARS + " characters");
    Matcher url = URL.matcher(text.strip());
    require(url.matches(), FORM);
    Kind kind =
        switch (Optional.ofNullable(url.group("scheme")).orElse("http").toLowerCase(Locale.ROOT)) {
          case "http" -> Kind.HTTP;
          case "socks5", "socks5h" -> Kind.SOCKS5;
          default -> throw new IllegalArgumentException(FORM + "; no other kind is supported");
        };
    String port = Optional.ofNullable(url.group("port")).orElse(":" + kind.usualPort);
    return new Proxy(
        kind,
        address(url.group("host") + port),
        Optional.ofNullable(url.group("login")).map(Login::ofUrl));
  }

  /** Why the proxy has turned a call down with HTTP's status 407, or its like in SOCKS. */
  public String loginComplaint() {
    return login.isPresent()
        ? "does not accept the user and password"
        : "wants a user and password; put them in the variable that names the proxy, or with "
            + ProxySettings.LOGIN_FILE
            + " in a file";
  }

  /** Without the login. */
  @Override
  public String toString() {
    return kind.name().toLowerCase(Locale.ROOT) + "://" + address;
  }

  @SuppressWarnings("UnusedException") // Its message may quote a misplaced password.
  private static Address address(String text) {
    try {
      return Address.parse(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(FORM + ", with a port from 1 to 65535");
    }
  }
}
