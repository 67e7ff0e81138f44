package io.gridspan.core.trace.chrome;

import java.util.HashSet;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;

/** Tells the start of a trace from that of other JSON, such as settings or a table of pH values. */
final class Signs {
  /** The events may come too late to be seen, after one of the others. */
  private static final Set<String> TOP_KEYS =
      Set.of("traceEvents", "displayTimeUnit", "systemTraceEvents", "deviceProperties");

  private Signs() {}

  static boolean areIn(byte[] head) {
    try (JsonParser parser = Json.factory().createParser(ObjectReadContext.empty(), head)) {
      JsonToken first = parser.nextToken();
      return first == JsonToken.START_ARRAY
          ? hasEvent(parser)
          : first == JsonToken.START_OBJECT && hasTopKey(parser);
    } catch (JacksonException endedOrDamaged) {
      return false;
    }
  }

  private static boolean hasTopKey(JsonParser parser) {
    while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
      if (TOP_KEYS.contains(parser.currentName())) {
        return true;
      }
      parser.nextToken();
      parser.skipChildren();
    }
    return false;
  }

  private static boolean hasEvent(JsonParser parser) {
    while (parser.nextToken() == JsonToken.START_OBJECT) {
      Set<String> keys = new HashSet<>();
      boolean hasPhase = false;
      while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
        String key = parser.currentName();
        keys.add(key);
        boolean isText = parser.nextToken() == JsonToken.VALUE_STRING;
        hasPhase |= key.equals("ph") && isText && parser.getString().matches("[A-Za-z]");
        if (hasPhase && (keys.contains("ts") || keys.contains("pid"))) {
          return true;
        }
        parser.skipChildren();
      }
    }
    return false;
  }
}
