package io.gridspan.core.trace.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;

/** Small traces with the kinds of event that no export writes. */
public final class Samples {
  private Samples() {}

  public static String chrome() throws IOException {
    return text("every-phase.json");
  }

  public static String paje() throws IOException {
    return text("every-event.paje");
  }

  private static String text(String name) throws IOException {
    try (InputStream in = Samples.class.getResourceAsStream("/traces/" + name)) {
      return new String(Objects.requireNonNull(in, name).readAllBytes(), UTF_8);
    }
  }
}
