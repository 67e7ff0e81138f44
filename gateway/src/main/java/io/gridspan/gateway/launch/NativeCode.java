package io.gridspan.gateway.launch;

import java.util.Map;

/** Whether a gateway uses its native libraries, which the environment can turn off. */
public final class NativeCode {
  private NativeCode() {}

  public static boolean prefersEpoll(Map<String, String> environment) {
    return !"nio".equals(environment.get("GRIDSPAN_TRANSPORT"));
  }

  public static boolean prefersBoringSsl(Map<String, String> environment) {
    return !"jdk".equals(environment.get("GRIDSPAN_TLS"));
  }
}
