package io.gridspan.core.trace.paje;

import io.gridspan.core.Texts;
import io.gridspan.core.trace.text.Flaw;
import java.util.EnumMap;
import java.util.Map;

/** One %EventDef: which word of an event's line is which field. Word 0 is its id. */
final class Layout {
  final String id;
  final Verb verb;
  private final Map<Field, Integer> places = new EnumMap<>(Field.class);
  private final Map<Field, Boolean> spelled = new EnumMap<>(Field.class);
  private int words = 1;

  Layout(String id, Verb verb) {
    this.id = id;
    this.verb = verb;
  }

  /** A field in other letter case counts, unless the event also has it as Pajé spells it. */
  void add(String title) throws Flaw {
    if (words == Line.MAX_WORDS) {
      throw Flaw.tooMany("fields in one event", Line.MAX_WORDS - 1);
    }
    Field field = Field.called(title);
    if (field != null) {
      boolean taken = spelled.getOrDefault(field, false);
      if (taken && field.isSpelled(title) && verb.required.contains(field)) {
        throw new Flaw(verb.title + " has the field " + field.title + " twice");
      }
      if (!taken) {
        places.put(field, words);
        spelled.put(field, field.isSpelled(title));
      }
    }
    words++;
  }

  void check() throws Flaw {
    for (Field field : verb.required) {
      if (place(field) < 0) {
        throw new Flaw(this + " lacks the field " + field.title);
      }
    }
  }

  int words() {
    return words;
  }

  /** The field's word, or -1. */
  int place(Field field) {
    return places.getOrDefault(field, -1);
  }

  @Override
  public String toString() {
    return "event " + Texts.quote(id) + " (" + verb.title + ")";
  }
}
