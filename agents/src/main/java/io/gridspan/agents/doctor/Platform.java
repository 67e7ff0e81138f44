package io.gridspan.agents.doctor;

import com.github.luben.zstd.util.Native;
import io.netty.channel.epoll.Epoll;
import io.netty.handler.ssl.OpenSsl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks of Java, and of the limits that it runs under. */
final class Platform {
  private static final List<Limit> LIMITS =
      List.of(
          // A gateway has two for each rank. Java has raised the soft limit to the hard one.
          new Limit("open files", "-n", 4096, 1),
          // Threads count.
          new Limit("processes", "-u", 1024, 1),
          // Java reserves far more than it uses.
          new Limit("address space", "-v", 16L << 30, 1024),
          // A gateway lives as long as its job, often on a login node.
          new Limit("cpu time", "-t", 24 * 3600, 1));

  /** The least that is enough, in the kernel's unit, and how many of those make one of ulimit's. */
  private record Limit(String name, String option, long least, long unit) {}

  private Platform() {}

  static Finding java() {
    return Finding.ok(
        "java",
        "%s for %s, in %s"
            .formatted(
                System.getProperty("java.version"),
                System.getProperty("os.arch"),
                System.getProperty("java.home")));
  }

  static Finding nativeLibraries() {
    String advice =
        "use Linux with glibc on x86-64 or ARM64, and a GRIDSPAN_CACHE that is writable and allows execution";
    try {
      Native.load();
    } catch (LinkageError e) {
      return Finding.missing("native", "zstd cannot be loaded", advice);
    }
    return Epoll.isAvailable() && OpenSsl.isAvailable()
        ? Finding.ok("native", "zstd, epoll and BoringSSL load")
        : Finding.warning(
            "native", "epoll or BoringSSL cannot be loaded, so links are slower", advice);
  }

  static Finding limits() throws IOException {
    String table = Files.readString(Path.of("/proc/self/limits"));
    List<String> seen = new ArrayList<>();
    List<String> wanted = new ArrayList<>();
    for (Limit limit : LIMITS) {
      Matcher soft = Pattern.compile("Max " + limit.name() + " +(\\d{1,18}) ").matcher(table);
      if (soft.find()) {
        long value = Long.parseLong(soft.group(1));
        seen.add(limit.name() + " " + value / limit.unit());
        if (value < limit.least()) {
          wanted.add("ulimit " + limit.option() + " " + limit.least() / limit.unit());
        }
      }
    }
    String detail = seen.isEmpty() ? "none" : String.join(", ", seen);
    return wanted.isEmpty()
        ? Finding.ok("limits", detail)
        : Finding.warning(
            "limits",
            detail + "; a large or long job may fail",
            String.join("; ", wanted) + "; or have /etc/security/limits.conf allow that");
  }
}
