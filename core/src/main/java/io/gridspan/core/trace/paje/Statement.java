package io.gridspan.core.trace.paje;

import io.gridspan.core.Texts;
import io.gridspan.core.trace.text.Fingerprint;
import io.gridspan.core.trace.text.Flaw;
import io.gridspan.core.trace.text.Names;
import io.gridspan.core.trace.text.Stamp;
import java.util.Locale;
import tools.jackson.core.io.NumberInput;

/** The current line as an event, whose fields are asked for by name. */
final class Statement {
  final Line line;
  Layout layout = new Layout("", Verb.TRACE_FILE);

  Statement(Line line) {
    this.line = line;
  }

  /** Takes the line as this event. pajeng lets it lack fields that it does not need. */
  void read(Layout itsLayout) throws Flaw {
    layout = itsLayout;
    if (line.words < layout.words()
        && (!line.isEnded || !layout.verb.required.stream().allMatch(this::has))) {
      throw new Flaw(
          "%s has %d fields, and this line has %d%s"
              .formatted(
                  layout,
                  layout.words() - 1,
                  line.words - 1,
                  line.isEnded ? "" : "; the file was cut short"));
    }
  }

  boolean has(Field field) {
    int word = layout.place(field);
    return word >= 0 && word < line.words;
  }

  /** Its bytes, or nothing if it is absent. */
  String raw(Field field) {
    return has(field) ? line.word(layout.place(field)) : "";
  }

  String text(Field field) {
    return Line.decode(raw(field));
  }

  String quoted(Field field) {
    return Texts.quote(text(field));
  }

  /** What other lines call the thing that this one defines. */
  String identifier() {
    String alias = raw(Field.ALIAS);
    return alias.isEmpty() ? raw(Field.NAME) : alias;
  }

  int find(Field field, Names names, int scope) {
    int word = layout.place(field);
    return names.find(scope, line.chars, line.from(word), line.to(word));
  }

  /** The number of the field's decoded text. */
  int number(Field field, Names names) throws Flaw {
    int word = layout.place(field);
    for (int i = line.from(word); i < line.to(word); i++) {
      if (line.chars[i] > 0x7F) {
        return names.number(0, text(field));
      }
    }
    return names.number(0, line.chars, line.from(word), line.to(word));
  }

  long fingerprint(Field field, long seed) {
    int word = layout.place(field);
    return Fingerprint.of(seed, line.chars, line.from(word), line.to(word));
  }

  boolean parse(Field field, Stamp number) {
    int word = layout.place(field);
    return number.parse(line.chars, line.from(word), line.to(word), Stamp.SECONDS);
  }

  void time(Stamp time) throws Flaw {
    if (!parse(Field.TIME, time)) {
      throw notANumber(Field.TIME, " of seconds below 1e15");
    }
  }

  double value() throws Flaw {
    int word = layout.place(Field.VALUE);
    try {
      return NumberInput.parseDouble(
          line.chars, line.from(word), line.to(word) - line.from(word), true);
    } catch (NumberFormatException notJavas) {
      return switch (raw(Field.VALUE).toLowerCase(Locale.ROOT)) {
        case "inf", "+inf", "infinity" -> Double.POSITIVE_INFINITY;
        case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
        case "nan", "-nan", "na" -> Double.NaN;
        default -> throw notANumber(Field.VALUE, "");
      };
    }
  }

  private Flaw notANumber(Field field, String what) {
    String hint = raw(field).contains(",") ? "; Pajé has a decimal point, not a comma" : "";
    return new Flaw("the " + field.title + " " + quoted(field) + " is no number" + what + hint);
  }
}
