package io.gridspan.core.trace.text;

import java.io.IOException;

/** What is wrong with a trace, said by code that does not know where. The reader adds the place. */
public final class Flaw extends IOException {
  public Flaw(String problem) {
    super(problem);
  }

  public static Flaw tooMany(String things, long limit) {
    return new Flaw("it has more than " + limit + " " + things + ", which is the limit");
  }

  public String problem() {
    return String.valueOf(getMessage());
  }
}
