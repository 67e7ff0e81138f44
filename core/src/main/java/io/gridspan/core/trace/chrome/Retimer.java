package io.gridspan.core.trace.chrome;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.gridspan.core.trace.text.Stamp;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Set;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;

/** Writes an event again with other times, and every other byte as it was. */
final class Retimer {
  private static final Set<String> SHARED_WITH_END = Set.of("name", "cat", "pid", "tid");

  private Retimer() {}

  static void retime(byte[] event, Stamp ts, Stamp dur, OutputStream out) throws IOException {
    int copied = 0;
    try (JsonParser parser = parser(event)) {
      while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
        String key = parser.currentName();
        boolean scalar = parser.nextToken().isScalarValue();
        if (scalar && (key.equals("ts") || key.equals("dur"))) {
          out.write(event, copied, start(parser) - copied);
          out.write(number(key.equals("ts") ? ts : dur));
          copied = end(parser);
        }
        parser.skipChildren();
      }
    }
    out.write(event, copied, event.length - copied);
  }

  /** Makes up the E that a B lacks. */
  static void close(byte[] begin, Stamp ts, OutputStream out) throws IOException {
    out.write("{\"ph\":\"E\",\"ts\":".getBytes(US_ASCII));
    out.write(number(ts));
    try (JsonParser parser = parser(begin)) {
      while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
        String key = parser.currentName();
        parser.nextToken();
        int start = start(parser);
        parser.skipChildren();
        if (SHARED_WITH_END.contains(key)) {
          out.write((",\"" + key + "\":").getBytes(US_ASCII));
          out.write(begin, start, end(parser) - start);
        }
      }
    }
    out.write('}');
  }

  private static JsonParser parser(byte[] event) {
    JsonParser parser = Json.factory().createParser(ObjectReadContext.empty(), event);
    parser.nextToken();
    return parser;
  }

  private static int start(JsonParser parser) {
    return (int) parser.currentTokenLocation().getByteOffset();
  }

  private static int end(JsonParser parser) {
    parser.finishToken();
    return (int) parser.currentLocation().getByteOffset();
  }

  private static byte[] number(Stamp time) {
    return time.toText(Stamp.MICROSECONDS).getBytes(US_ASCII);
  }
}
