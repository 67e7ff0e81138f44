package io.gridspan.core.trace.paje;

import io.gridspan.core.Texts;
import io.gridspan.core.trace.text.Flaw;
import io.gridspan.core.trace.text.NameBudget;
import io.gridspan.core.trace.text.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The lines that start with %, which define the events that the other lines are. */
final class Header {
  private static final int MAX_LAYOUTS = 10_000;

  private final Names ids;
  private final List<Layout> layouts = new ArrayList<>();
  private @Nullable Layout unfinished;

  Header(NameBudget budget) {
    ids = new Names("event definitions", MAX_LAYOUTS, budget);
  }

  /** The line's words without the %, which may stand alone. */
  static List<String> words(Line line) {
    List<String> words = new ArrayList<>();
    for (int i = 0; i < line.words; i++) {
      String word = i == 0 ? line.word(0).substring(1) : line.word(i);
      if (!word.isEmpty()) {
        words.add(word);
      }
    }
    return words;
  }

  void read(Line line) throws Flaw {
    List<String> words = words(line);
    if (words.isEmpty()) {
      return;
    }
    boolean opens = words.get(0).equalsIgnoreCase("EventDef");
    if (unfinished == null) {
      if (!opens || words.size() != 3) {
        throw new Flaw("'%EventDef NAME ID' was expected" + found(line));
      }
      if (ids.number(0, words.get(2)) < layouts.size()) {
        throw new Flaw("event " + Texts.quote(words.get(2)) + " is defined twice");
      }
      unfinished = new Layout(words.get(2), Verb.called(words.get(1)));
    } else if (words.get(0).equalsIgnoreCase("EndEventDef")) {
      unfinished.check();
      layouts.add(unfinished);
      unfinished = null;
    } else if (opens || words.size() < 2) {
      throw new Flaw("'% FIELD TYPE' or '%EndEventDef' was expected" + found(line));
    } else {
      unfinished.add(words.get(0));
    }
  }

  private static String found(Line line) {
    return ", not " + Texts.quote(Line.decode(line.text()));
  }

  /** Of a line that is an event. */
  Layout layoutOf(Line line) throws Flaw {
    checkFinished();
    int number = ids.find(0, line.chars, line.from(0), line.to(0));
    if (number < 0) {
      throw new Flaw("no %EventDef defines event " + Texts.quote(Line.decode(line.word(0))));
    }
    return layouts.get(number);
  }

  void checkFinished() throws Flaw {
    if (unfinished != null) {
      throw new Flaw("the definition of " + unfinished + " has no %EndEventDef");
    }
  }

  boolean isEmpty() {
    return layouts.isEmpty();
  }

  /** The shortest definition of this kind of event among the first so many. */
  Optional<Layout> plainest(Verb verb, int among) {
    return layouts.stream()
        .limit(among)
        .filter(layout -> layout.verb == verb)
        .reduce((a, b) -> b.words() < a.words() ? b : a);
  }

  int size() {
    return layouts.size();
  }

  /** The first number from this one on that is the id of no event. */
  int freeId(int from) {
    for (int id = from; ; id++) {
      char[] text = Integer.toString(id).toCharArray();
      if (ids.find(0, text, 0, text.length) < 0) {
        return id;
      }
    }
  }
}
