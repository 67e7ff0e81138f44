package io.gridspan.tests.support;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * Hosts made of network namespaces, each with its own name and only the cables that it is given.
 */
public final class Hosts implements AutoCloseable {
  private final Workspace here;
  private final String prefix = "gridspan-" + UUID.randomUUID().toString().substring(0, 8) + "-";
  private final List<String> names = new ArrayList<>();
  private final Path enter;

  public Hosts(Workspace here) {
    this.here = here;
    enter =
        here.writeScript(
            "enter",
            """
            host=$1
            shift
            exec ip netns exec "%s$host" unshare --uts \\
              sh -c 'echo "$0" >/proc/sys/kernel/hostname && exec "$@"' "$host" "$@"
            """
                .formatted(prefix));
  }

  /** Skips the test where namespaces cannot be made. */
  public void add(String name) {
    Result made = here.command("ip", "netns", "add", prefix + name).run();
    if (made.status() == 0) {
      names.add(name);
      made = here.command(enter, name, "true").run();
    }
    if (made.status() != 0) {
      System.err.println("Skipped: network namespaces need root. " + made.err());
    }
    assumeTrue(made.status() == 0, "network namespaces need root");
    ip(name, "link", "set", "lo", "up").succeeded();
  }

  /** Joins two hosts by interfaces named {@code cable}, with the addresses NET.1 and NET.2. */
  public void connect(String cable, String net, String first, String second) {
    ip(first, "link", "add", cable, "type", "veth", "peer", cable, "netns", prefix + second)
        .succeeded();
    int number = 1;
    for (String host : List.of(first, second)) {
      ip(host, "address", "add", net + "." + number++ + "/24", "dev", cable).succeeded();
      ip(host, "link", "set", cable, "up").succeeded();
    }
  }

  public Result ip(String host, Object... words) {
    return here.command("ip", "-n", prefix + host).add(words).run();
  }

  public Command on(String host, Command command) {
    return command.behind(enter, host);
  }

  public long bytesSent(String host, String cable) {
    Command read = here.command("cat", "/sys/class/net/" + cable + "/statistics/tx_bytes");
    return Long.parseLong(on(host, read).run().succeeded().out().strip());
  }

  /** Stands in for ssh to one host. Like ssh, it passes no environment on. */
  public Path remoteShellTo(String host) {
    return here.writeScript(
        "remote-shell",
        """
        while [ "${1#-}" != "$1" ]; do shift; done
        shift
        exec env -i PATH="$PATH" HOME="$HOME" "%s" %s sh -c "$*"
        """
            .formatted(enter, host));
  }

  @Override
  public void close() {
    names.forEach(name -> here.command("ip", "netns", "delete", prefix + name).run().succeeded());
  }
}
