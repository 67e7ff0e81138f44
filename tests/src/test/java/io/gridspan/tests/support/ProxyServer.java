package io.gridspan.tests.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.function.UnaryOperator;

/**
 * Debian's tinyproxy for "http" or microsocks for "socks5", with a password, until the test ends.
 */
public final class ProxyServer {
  public static final String PASSWORD = "sesame4711";

  private final Workspace here;
  private final String kind;
  private final String address;
  private final Running process;

  /** On loopback. The lines go into tinyproxy's configuration. */
  public ProxyServer(Workspace here, String kind, String... lines) {
    this(here, kind, "127.0.0.1", command -> command, lines);
  }

  public ProxyServer(
      Workspace here, String kind, String host, UnaryOperator<Command> place, String... lines) {
    int port = Workspace.freePort();
    this.here = here;
    this.kind = kind;
    address = host + ":" + port;
    String settings =
        "Listen %s\nPort %d\nMaxClients 500\nLogLevel Connect\nBasicAuth me %s\n%s\n"
            .formatted(host, port, PASSWORD, String.join("\n", lines));
    Command command =
        kind.equals("http")
            ? here.command("tinyproxy", "-d", "-c", here.write("proxy-" + port, settings))
            : here.command("microsocks", "-i", host, "-p", port, "-u", "me", "-P", PASSWORD);
    process = place.apply(command).start();
    here.atEnd(() -> process.handle().destroyForcibly());
    String listener = ":%04X 00000000:0000 0A".formatted(port);
    assertThat(
            Await.until(Duration.ofSeconds(30), () -> process.proc("net/tcp").contains(listener)))
        .as("the proxy listens: %s", process.soFar())
        .isTrue();
  }

  /** Without the password. */
  public String url() {
    return kind + "://" + address;
  }

  public String url(String password) {
    return kind + "://me:" + password + "@" + address;
  }

  /**
   * An option of Java's after which it resolves no name, so that only the proxy knows localhost.
   */
  public String blindness() {
    return "-Djdk.net.hosts.file=" + here.write("no-hosts", "");
  }

  /** Makes the command use this proxy, and unable to reach localhost without it. */
  public Command serve(Command command) {
    return command.env("GRIDSPAN_PROXY", url(PASSWORD)).env("GRIDSPAN_JAVA_OPTIONS", blindness());
  }

  /** Names the target of every call. */
  public String log() {
    return process.soFar().both();
  }
}
