package io.gridspan.core.trace.text;

import io.gridspan.core.trace.Limits;

/** Holds all the names that one trace keeps in memory to the limits. */
public final class NameBudget {
  private long chars;

  public void spend(int length) throws Flaw {
    if (length > Limits.NAME_CHARS) {
      throw Flaw.tooMany("characters in one name", Limits.NAME_CHARS);
    }
    chars += length;
    if (chars > Limits.ALL_NAMES_CHARS) {
      throw Flaw.tooMany("characters in all its names", Limits.ALL_NAMES_CHARS);
    }
  }

  public String keep(String name) throws Flaw {
    spend(name.length());
    return name;
  }
}
