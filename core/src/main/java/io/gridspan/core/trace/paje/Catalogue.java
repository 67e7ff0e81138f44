package io.gridspan.core.trace.paje;

import io.gridspan.core.Texts;
import io.gridspan.core.trace.text.Flaw;
import io.gridspan.core.trace.text.NameBudget;
import io.gridspan.core.trace.text.Names;
import java.util.ArrayList;
import java.util.List;

/** Types or containers, found by their alias, or else by their name. */
final class Catalogue<T> {
  final List<T> all = new ArrayList<>();

  private final String thing;
  private final Names identifiers;
  private final Names names;
  private final List<T> byName = new ArrayList<>();

  Catalogue(String thing, int limit, NameBudget budget) {
    this.thing = thing;
    this.identifiers = new Names(thing + "s", limit, budget);
    this.names = new Names(thing + "s", limit, budget);
  }

  void add(String identifier, String name, T item) throws Flaw {
    if (identifiers.number(0, identifier) < all.size()) {
      throw new Flaw(
          "the " + thing + " " + Texts.quote(Line.decode(identifier)) + " exists already");
    }
    all.add(item);
    if (!name.equals(identifier) && names.number(0, name) == byName.size()) {
      byName.add(item);
    }
  }

  String identifier(int number) {
    return identifiers.name(number);
  }

  T get(Statement statement, Field field) throws Flaw {
    int number = statement.find(field, identifiers, 0);
    if (number >= 0) {
      return all.get(number);
    }
    number = statement.find(field, names, 0);
    if (number < 0) {
      throw new Flaw("no line before this defines the " + thing + " " + statement.quoted(field));
    }
    return byName.get(number);
  }
}
