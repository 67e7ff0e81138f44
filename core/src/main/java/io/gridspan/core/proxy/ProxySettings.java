package io.gridspan.core.proxy;

import static io.gridspan.core.Texts.require;

import io.gridspan.core.job.Address;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Which proxy a call uses. One that is <em>chosen</em> for gridspan is always used. The
 * <em>usual</em> variables, which login nodes set for curl, hold for the portal; for a link they
 * only name a second way, since a web proxy may refuse its port.
 */
public final class ProxySettings {
  public static final String CHOSEN = "GRIDSPAN_PROXY";
  public static final String LOGIN_FILE = "GRIDSPAN_PROXY_LOGIN_FILE";
  public static final String EXEMPT = "GRIDSPAN_NO_PROXY";

  /** The variables of gridspan's own, which are not for the programs that it runs. */
  public static final List<String> VARIABLES = List.of(CHOSEN, LOGIN_FILE, EXEMPT);

  public static final ProxySettings NONE =
      new ProxySettings(Optional.empty(), "", Optional.empty(), Map.of());

  private final Optional<Proxy> chosen;
  private final String exempt;
  private final Optional<Login> filed;
  private final Map<String, String> environment;

  private ProxySettings(
      Optional<Proxy> chosen,
      String exempt,
      Optional<Login> filed,
      Map<String, String> environment) {
    this.chosen = chosen;
    this.exempt = exempt;
    this.filed = filed;
    this.environment = Map.copyOf(environment);
  }

  /** An IllegalArgumentException names the variable that is wrong. */
  public static ProxySettings of(Map<String, String> environment) {
    return of(CHOSEN, environment.getOrDefault(CHOSEN, ""), environment);
  }

  /** With the value of {@code --proxy} in place of the variable. */
  public static ProxySettings ofOption(String url, Map<String, String> environment) {
    require(
        !url.contains("@"),
        "--proxy takes no user or password, which others could see on the command line; put the"
            + " whole URL in %s, or name a file with USER:PASSWORD in %s"
                .formatted(CHOSEN, LOGIN_FILE));
    require(!url.isBlank(), "--proxy takes a URL, or none");
    return of("--proxy", url, environment);
  }

  private static ProxySettings of(String source, String url, Map<String, String> environment) {
    if (url.strip().equalsIgnoreCase("none")) {
      return NONE;
    }
    Optional<Login> filed = naming(LOGIN_FILE, () -> loginFile(environment).map(Login::read));
    Optional<Proxy> chosen =
        url.isBlank() ? Optional.empty() : Optional.of(parse(source, url, filed));
    return new ProxySettings(chosen, environment.getOrDefault(EXEMPT, ""), filed, environment);
  }

  public static Optional<Path> loginFile(Map<String, String> environment) {
    return Optional.ofNullable(environment.get(LOGIN_FILE))
        .filter(name -> !name.isBlank())
        .map(name -> Path.of(name).toAbsolutePath());
  }

  /** What another process of gridspan's needs, in any folder, beside the usual variables. */
  public static Map<String, String> handedOn(Map<String, String> environment) {
    Map<String, String> own = new HashMap<>(environment);
    own.keySet().retainAll(VARIABLES);
    loginFile(environment).ifPresent(file -> own.put(LOGIN_FILE, file.toString()));
    return own;
  }

  /** For sites that gridspan itself has put on this host's loopback address. */
  public ProxySettings exceptLoopback() {
    return new ProxySettings(chosen, exempt + ",127.0.0.1", filed, environment);
  }

  /** The proxy through which every call to the host goes. */
  public Optional<Proxy> chosenFor(String host) {
    return chosen.filter(proxy -> !isListed(host, exempt));
  }

  /** The proxy to try for a link if the host cannot be reached directly. */
  public Optional<Proxy> fallbackFor(String host) {
    return chosen.isPresent() || isUsuallyDirect(host)
        ? Optional.empty()
        : ifUsable("all_proxy").or(() -> ifUsable("https_proxy"));
  }

  /** An IllegalArgumentException names the variable that is wrong. */
  public Optional<Proxy> forPortal(URI portal) {
    String host = Address.bare(portal.getHost());
    if (chosenFor(host).isPresent() || isUsuallyDirect(host)) {
      return chosenFor(host);
    }
    return usual(portal.getScheme().toLowerCase(Locale.ROOT) + "_proxy")
        .or(() -> ifUsable("all_proxy"));
  }

  private boolean isUsuallyDirect(String host) {
    return Address.isLoopback(host) || isListed(host, read("no_proxy"));
  }

  private Optional<Proxy> usual(String variable) {
    String url = read(variable);
    return url.isEmpty() ? Optional.empty() : Optional.of(parse(variable, url, filed));
  }

  /** A setting that only other programs understand must not stop what works without it. */
  private Optional<Proxy> ifUsable(String variable) {
    try {
      return usual(variable);
    } catch (IllegalArgumentException forOthers) {
      return Optional.empty();
    }
  }

  private String read(String variable) {
    String upper = environment.getOrDefault(variable.toUpperCase(Locale.ROOT), "");
    return environment.getOrDefault(variable, upper).strip();
  }

  private static Proxy parse(String source, String url, Optional<Login> filed) {
    Proxy proxy = naming(source, () -> Proxy.parse(url));
    return new Proxy(proxy.kind(), proxy.address(), proxy.login().or(() -> filed));
  }

  private static <T> T naming(String source, Supplier<T> reader) {
    try {
      return reader.get();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("cannot use " + source + ": " + e.getMessage(), e);
    }
  }

  private static boolean isListed(String name, String list) {
    String host = name.toLowerCase(Locale.ROOT);
    for (String entry : list.toLowerCase(Locale.ROOT).split("[,\\s]+", -1)) {
      String domain = entry.replaceAll("^\\*?\\.|[\\[\\]]", "");
      if (entry.equals("*")
          || host.equals(domain)
          || (!domain.isEmpty() && host.endsWith("." + domain))) {
        return true;
      }
    }
    return false;
  }
}
