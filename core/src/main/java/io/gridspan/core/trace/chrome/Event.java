package io.gridspan.core.trace.chrome;

import io.gridspan.core.Texts;
import io.gridspan.core.trace.Limits;
import io.gridspan.core.trace.text.Fingerprint;
import io.gridspan.core.trace.text.Flaw;
import io.gridspan.core.trace.text.Stamp;
import java.util.Arrays;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** The members of the event that was read last, whose keys may come in any order. */
final class Event {
  final Text phase = new Text();
  final Text name = new Text();
  final Text category = new Text();
  final Text pid = new Text();
  final Text tid = new Text();
  final Text ts = new Text();
  final Text dur = new Text();
  final Text id = new Text();
  final Text localId = new Text();
  final Text scope = new Text();

  // Of a metadata event's args.
  final Text givenName = new Text();
  final Text site = new Text();
  final Text host = new Text();

  private final Text[] all = {
    phase, name, category, pid, tid, ts, dur, id, localId, scope, givenName, site, host
  };

  boolean isEmpty;
  long place;

  /** A string or number as it was written. One that is absent or null is also empty. */
  static final class Text {
    char[] chars = new char[32];
    int length;
    boolean present;

    private void take(Json json) throws Flaw {
      JsonParser parser = json.parser;
      JsonToken token = parser.currentToken();
      present = token != JsonToken.VALUE_NULL;
      length = present ? parser.getStringLength() : 0;
      if (length > Limits.NAME_CHARS) {
        throw Flaw.tooMany("characters in one name", Limits.NAME_CHARS);
      }
      if (length > chars.length) {
        chars = Arrays.copyOf(chars, 2 * length);
      }
      System.arraycopy(parser.getStringCharacters(), parser.getStringOffset(), chars, 0, length);
      json.skip();
    }

    long fingerprint(long seed) {
      return Fingerprint.of(seed, chars, 0, length);
    }

    void toTime(String key, Stamp time) throws Flaw {
      if (!time.parse(chars, 0, length, Stamp.MICROSECONDS)) {
        throw new Flaw(
            "an event's %s is %s, which is no number of microseconds below 1e21"
                .formatted(key, Texts.quote(toString())));
      }
    }

    @Override
    public String toString() {
      return new String(chars, 0, length);
    }
  }

  /** The letter of its phase, or 0. */
  char letter() {
    return phase.length == 1 ? phase.chars[0] : 0;
  }

  /** Reads from an object's opening brace to its closing one. */
  void read(Json json) throws Flaw {
    for (Text text : all) {
      text.present = false;
      text.length = 0;
    }
    isEmpty = true;
    while (json.nextMember()) {
      isEmpty = false;
      switch (json.parser.currentName()) {
        case "ph" -> phase.take(json);
        case "name" -> name.take(json);
        case "cat" -> category.take(json);
        case "pid" -> pid.take(json);
        case "tid" -> tid.take(json);
        case "ts" -> ts.take(json);
        case "dur" -> dur.take(json);
        case "id" -> id.take(json);
        case "scope" -> scope.take(json);
        case "id2" -> readId(json);
        case "args" -> readArguments(json);
        default -> json.skip();
      }
    }
  }

  private void readId(Json json) throws Flaw {
    if (!json.parser.isExpectedStartObjectToken()) {
      json.skip();
      return;
    }
    while (json.nextMember()) {
      (json.parser.currentName().equals("local") ? localId : id).take(json);
    }
  }

  private void readArguments(Json json) throws Flaw {
    if ((phase.present && letter() != 'M') || !json.parser.isExpectedStartObjectToken()) {
      json.skip();
      return;
    }
    while (json.nextMember()) {
      switch (json.parser.currentName()) {
        case "name" -> givenName.take(json);
        case "site" -> site.take(json);
        case "host" -> host.take(json);
        default -> json.skip();
      }
    }
  }
}
