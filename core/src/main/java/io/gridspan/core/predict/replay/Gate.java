package io.gridspan.core.predict.replay;

import java.util.ArrayList;
import java.util.List;

/** Opens when so many things have happened, and then stays open. */
final class Gate {
  private final Agenda agenda;
  private final List<Runnable> waiting = new ArrayList<>(0);
  private int missing;
  private double openedAt;

  Gate(Agenda agenda, int missing) {
    this.agenda = agenda;
    this.missing = missing;
  }

  /** Makes it wait for one thing more, and returns what to run when that has happened. */
  Runnable expect() {
    missing++;
    return this::signal;
  }

  /** Makes it wait for another gate too. */
  Gate behind(Gate other) {
    other.then(expect());
    return this;
  }

  void signal() {
    if (--missing == 0) {
      openedAt = agenda.now();
      waiting.forEach(action -> agenda.after(0, action));
      waiting.clear();
    }
  }

  void then(Runnable action) {
    if (isOpen()) {
      agenda.after(0, action);
    } else {
      waiting.add(action);
    }
  }

  boolean isOpen() {
    return missing <= 0;
  }

  double openedAt() {
    return openedAt;
  }
}
