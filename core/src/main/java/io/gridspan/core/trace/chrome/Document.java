package io.gridspan.core.trace.chrome;

import io.gridspan.core.trace.TraceFile;
import io.gridspan.core.trace.text.Flaw;
import io.gridspan.core.trace.text.Warnings;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Reads what surrounds the events: a bare array, or an object with the array "traceEvents". */
final class Document {
  private static final String NO_TRACE = "this is JSON, but no Chrome trace: ";
  private static final String LONG_EVENT = "an event is longer than 32 MiB, which is the limit";
  private static final String LONG_REST =
      "what stands around the events is longer than 512 MiB, which is the limit";
  private static final long MAX_REST = 512 << 20;
  private static final int MAX_PROPERTIES = 200;
  private static final int MAX_PROPERTIES_OF_OBJECT = 40;
  private static final int MAX_PROPERTY_CHARS = 1000;
  private static final Set<String> DESCRIPTIONS =
      Set.of("otherData", "metadata", "distributedInfo");

  final Map<String, String> properties = new LinkedHashMap<>();

  /** The offset after the bracket that opens the events. */
  long eventsStart = -1;

  /** The offset of the bracket that closes them, or -1 if there is none. */
  long eventsEnd = -1;

  private final Json json;
  private final JsonParser parser;
  private final Index index;
  private final Warnings warnings;

  private Document(Json json, Index index, Warnings warnings) {
    this.json = json;
    this.parser = json.parser;
    this.index = index;
    this.warnings = warnings;
  }

  static Document read(TraceFile file, Index index, Warnings warnings) throws IOException {
    try (Json json = new Json(file.name(), file.open())) {
      Document document = new Document(json, index, warnings);
      try {
        document.readAll();
      } catch (JacksonException failure) {
        throw json.explain(failure);
      } catch (Flaw flaw) {
        throw json.bad(flaw.problem());
      }
      return document;
    }
  }

  private void readAll() throws IOException {
    json.allow(0, MAX_REST, LONG_REST);
    JsonToken first = parser.nextToken();
    if (first == JsonToken.START_ARRAY) {
      readEvents(true);
    } else if (first == JsonToken.START_OBJECT) {
      readMembers();
    } else {
      throw new Flaw(first == null ? "the file is empty" : NO_TRACE + "it is a single value");
    }
    if (eventsEnd >= 0 && parser.nextToken() != null) {
      throw new Flaw("more follows the end of the trace; two files may have been joined");
    }
  }

  private void readMembers() throws IOException {
    while (json.nextMember()) {
      String key = parser.currentName();
      if (key.equals("traceEvents")) {
        if (eventsStart >= 0) {
          throw new Flaw("it has \"traceEvents\" twice");
        }
        if (!parser.isExpectedStartArrayToken()) {
          throw new Flaw(NO_TRACE + "its \"traceEvents\" is no array");
        }
        readEvents(false);
      } else if (key.equals("systemTraceEvents")
          || key.equals("samples")
          || key.endsWith("AsString")) {
        long start = json.offset();
        json.skip();
        if (!key.equals("samples") || json.offset() > start + 1) {
          warnings.count("Lists of samples or system events, which are not read", start);
        }
      } else if (DESCRIPTIONS.contains(key) && parser.isExpectedStartObjectToken()) {
        int limit = Math.min(MAX_PROPERTIES, properties.size() + MAX_PROPERTIES_OF_OBJECT);
        while (json.nextMember()) {
          readProperty(key + "." + parser.currentName(), limit);
        }
      } else {
        readProperty(key, MAX_PROPERTIES);
      }
    }
    if (eventsStart < 0) {
      throw new Flaw(NO_TRACE + "it has no \"traceEvents\"");
    }
  }

  private void readProperty(String key, int limit) throws Flaw {
    JsonToken token = parser.currentToken();
    if (token.isScalarValue()
        && token != JsonToken.VALUE_NULL
        && properties.size() < limit
        && !key.equals("warning")
        && key.length() + parser.getStringLength() <= MAX_PROPERTY_CHARS) {
      properties.put(key, parser.getString());
    }
    json.skip();
  }

  private void readEvents(boolean bare) throws IOException {
    eventsStart = json.offset();
    json.allow(eventsStart, Place.MAX_LENGTH, LONG_EVENT);
    Event event = new Event();
    boolean anyPhase = false;
    boolean anyOther = false;
    while (nextEvent(bare && (anyPhase || anyOther))) {
      if (!parser.isExpectedStartObjectToken()) {
        throw new Flaw((anyPhase ? "" : NO_TRACE) + "an event must be an object, and this is none");
      }
      long start = json.offset() - 1;
      event.read(json);
      long end = json.offset();
      if (end - start > Place.MAX_LENGTH) {
        throw new Flaw(LONG_EVENT);
      }
      if (end > Place.MAX_OFFSET) {
        throw Flaw.tooMany("bytes", Place.MAX_OFFSET);
      }
      json.allow(end, Place.MAX_LENGTH, LONG_EVENT);
      event.place = Place.of(start, end - start);
      if (event.phase.present) {
        anyPhase = true;
        index.add(event);
      } else if (!event.isEmpty) {
        anyOther = true;
        warnings.count("Events without \"ph\", which were skipped", start);
      }
    }
    if (anyOther && !anyPhase) {
      throw new Flaw(NO_TRACE + "none of its objects has a phase (\"ph\")");
    }
  }

  private boolean nextEvent(boolean mayEnd) {
    try {
      if (parser.nextToken() != JsonToken.END_ARRAY) {
        return true;
      }
      eventsEnd = json.offset() - 1;
      json.allow(eventsEnd, MAX_REST, LONG_REST);
    } catch (JacksonException failure) {
      if (!mayEnd || !json.endedAfterEvent(failure)) {
        throw failure;
      }
      warnings.add(
          "The array of events has no closing bracket. The format allows that, but the file may"
              + " have been cut short");
    }
    return false;
  }
}
