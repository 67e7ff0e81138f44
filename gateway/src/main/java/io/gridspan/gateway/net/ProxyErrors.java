package io.gridspan.gateway.net;

import io.gridspan.core.job.Address;
import io.gridspan.core.proxy.Proxy;
import io.netty.handler.proxy.ProxyConnectException;
import java.io.IOException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts a failed handshake into words that follow "the proxy". None of them are the proxy's own. */
final class ProxyErrors {
  /** Netty has the proxy's answer only in its exception's text. */
  private static final Pattern STATUS = Pattern.compile(", status: (\\d{3}|[A-Z_]+)");

  private static final String UNREADABLE_HTTP = "999";

  private ProxyErrors() {}

  static String describe(Throwable failure, Proxy proxy, Address target) {
    if (!(failure instanceof ProxyConnectException)) {
      return failure instanceof IOException ? hungUp(proxy) : notOfItsKind(proxy);
    }
    if (failure.getCause() != null) {
      return describe(failure.getCause(), proxy, target);
    }
    String text = String.valueOf(failure.getMessage());
    Matcher status = STATUS.matcher(text);
    if (status.find()) {
      return describeStatus(status.group(1), proxy, target);
    }
    return text.contains("authMethod") || text.contains("authStatus")
        ? proxy.loginComplaint()
        : hungUp(proxy);
  }

  static String notOfItsKind(Proxy proxy) {
    return "does not speak " + proxy.kind() + "; check its kind and port";
  }

  static String hungUp(Proxy proxy) {
    return "hung up without an answer; check that it speaks " + proxy.kind();
  }

  private static String describeStatus(String status, Proxy proxy, Address target) {
    String answer =
        proxy.kind() == Proxy.Kind.HTTP
            ? "answers with status " + status + ": it "
            : "answers '" + status.toLowerCase(Locale.ROOT).replace('_', ' ') + "': it ";
    return switch (status) {
      case UNREADABLE_HTTP -> notOfItsKind(proxy);
      case "401", "407" -> answer + proxy.loginComplaint();
      case "403", "FORBIDDEN" -> answer + "does not allow connections to " + target;
      case "400", "404", "405", "501", "COMMAND_UNSUPPORTED" ->
          answer + "is no proxy, or does not know CONNECT";
      default -> answer + "could not connect to " + target;
    };
  }
}
