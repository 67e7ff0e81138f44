package io.gridspan.core.trace.paje;

import io.gridspan.core.Texts;
import io.gridspan.core.trace.Limits;
import io.gridspan.core.trace.paje.Container.Track;
import io.gridspan.core.trace.spill.Sorter;
import io.gridspan.core.trace.spill.Spill;
import io.gridspan.core.trace.text.Clock;
import io.gridspan.core.trace.text.Flaw;
import io.gridspan.core.trace.text.Longs;
import io.gridspan.core.trace.text.NameBudget;
import io.gridspan.core.trace.text.Stamp;
import io.gridspan.core.trace.text.Warnings;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;

/** Carries out a trace's events in the order of the file, and writes what they do to the index. */
final class Replay {
  private static final int MAX_TRACKS = 500_000;
  private static final int MAX_OPEN_STATES = 1_000_000;

  final Model model;
  final Entries entries;
  final Links links;
  final Clock clock = new Clock();

  private final Warnings warnings;
  private final Stamp time = new Stamp();
  private long line;
  private int tracks;
  private int openStates;

  Replay(Spill spill, NameBudget budget, Warnings warnings) throws Flaw {
    this.model = new Model(budget);
    this.entries = new Entries(spill);
    this.links = new Links(spill, warnings);
    this.warnings = warnings;
  }

  void perform(Statement statement) throws IOException {
    Verb verb = statement.layout.verb;
    line = statement.line.number;
    if (verb == Verb.TRACE_FILE) {
      warnings.count("Other files that the trace names, which are not read", line);
    } else if (verb == Verb.DEFINE_VALUE) {
      model.defineValue(statement);
    } else if (!verb.isTimed) {
      model.defineType(statement);
    } else if (verb == Verb.CREATE_CONTAINER) {
      statement.time(time);
      clock.see(time);
      entries.add(model.create(statement), time, line, Entries.OTHER);
    } else {
      statement.time(time);
      Field field = verb == Verb.DESTROY_CONTAINER ? Field.NAME : Field.CONTAINER;
      Container container = model.containers.get(statement, field);
      if (!container.isDestroyed) {
        clock.see(time);
        performOn(container, statement);
      } else if (verb != Verb.DESTROY_CONTAINER) {
        warnings.count("Events of containers that were destroyed, which are skipped", line);
      }
    }
  }

  private void performOn(Container container, Statement statement) throws IOException {
    Verb verb = statement.layout.verb;
    switch (verb) {
      case DESTROY_CONTAINER -> destroy(container);
      case NEW_EVENT -> {
        track(container, statement, Verb.DEFINE_EVENT_TYPE);
        entries.add(container, time, line, Entries.POINT);
      }
      case SET_VARIABLE, ADD_VARIABLE, SUB_VARIABLE -> {
        Track track = track(container, statement, Verb.DEFINE_VARIABLE_TYPE);
        double change = verb == Verb.SUB_VARIABLE ? -statement.value() : statement.value();
        track.value = verb == Verb.SET_VARIABLE ? change : track.value + change;
        Sorter entry = entries.start(container, time, line, Entries.VARIABLE);
        entry.put((long) track.type.number << 32).put(Double.doubleToLongBits(track.value));
        entry.put(0).add(0);
      }
      case START_LINK, END_LINK -> {
        Type type = model.type(statement, Field.TYPE, Verb.DEFINE_LINK_TYPE);
        Field endpoint = verb == Verb.START_LINK ? Field.START : Field.END;
        links.add(statement, container, type, model.containers.get(statement, endpoint), time);
      }
      default ->
          changeState(container, track(container, statement, Verb.DEFINE_STATE_TYPE), statement);
    }
  }

  private Track track(Container container, Statement statement, Verb nature) throws Flaw {
    Type type = model.type(statement, Field.TYPE, nature);
    Track track = container.tracks.get(type);
    if (track == null) {
      if (++tracks > MAX_TRACKS) {
        throw Flaw.tooMany("pairs of a container and a type in use", MAX_TRACKS);
      }
      track = new Track(type);
      container.tracks.put(type, track);
    } else {
      checkOrder(container, track);
    }
    track.time.set(time);
    return track;
  }

  private void checkOrder(Container container, Track track) throws Flaw {
    if (time.isBefore(track.time)) {
      throw new Flaw(
          "the time goes back from %s to %s in the container %s; its events must be in order"
              .formatted(
                  track.time.toText(Stamp.SECONDS),
                  time.toText(Stamp.SECONDS),
                  Texts.quote(container.name)));
    }
  }

  private void changeState(Container container, Track track, Statement statement)
      throws IOException {
    Verb verb = statement.layout.verb;
    if (verb == Verb.POP_STATE) {
      if (track.states.size() == 0) {
        throw new Flaw("the container " + Texts.quote(container.name) + " has no state to pop");
      }
      pop(container, track);
      return;
    }
    if (verb != Verb.PUSH_STATE) {
      popAll(container, track);
    }
    if (verb == Verb.RESET_STATE) {
      entries.add(container, time, line, Entries.POINT);
    } else {
      push(container, track, model.region(statement, track.type));
    }
  }

  private void push(Container container, Track track, int region) throws IOException {
    if (++container.openStates > Limits.DEPTH) {
      throw Flaw.tooMany("states open at once in one container", Limits.DEPTH);
    }
    if (++openStates > MAX_OPEN_STATES) {
      throw Flaw.tooMany("states open at once", MAX_OPEN_STATES);
    }
    int row = track.states.push();
    track.states.set(row, Track.REGION, region);
    track.states.set(row, Track.SECONDS, time.seconds());
    track.states.set(row, Track.FEMTOS, time.femtos());
    track.states.set(row, Track.LINE, line);
    entries.start(container, time, line, Entries.ENTER).put(region).put(0).put(0).add(0);
  }

  private void pop(Container container, Track track) throws IOException {
    Longs states = track.states;
    int row = states.size() - 1;
    Sorter entry = entries.start(container, track.time, line, Entries.LEAVE);
    entry.put((long) track.type.number << 32 | states.get(row, Track.REGION));
    entry.put(states.get(row, Track.SECONDS)).put(states.get(row, Track.FEMTOS));
    entry.add(states.get(row, Track.LINE));
    states.pop();
    container.openStates--;
    openStates--;
  }

  private void popAll(Container container, Track track) throws IOException {
    while (track.states.size() > 0) {
      pop(container, track);
    }
  }

  private void destroy(Container outermost) throws IOException {
    for (Track track : outermost.tracks.values()) {
      checkOrder(outermost, track);
    }
    Deque<Container> doomed = new ArrayDeque<>();
    for (Container next = outermost; next != null; next = doomed.poll()) {
      if (!next.isDestroyed) {
        next.isDestroyed = true;
        endStates(next);
        entries.add(next, time, line, Entries.END);
        doomed.addAll(next.children);
      }
    }
  }

  private void endStates(Container container) throws IOException {
    for (Track track : container.tracks.values()) {
      if (track.time.isBefore(time)) {
        track.time.set(time);
      }
      popAll(container, track);
    }
    container.tracks.clear();
  }

  int openStates() {
    return openStates;
  }

  /** Ends the open states as if this line, which follows the last, destroyed their containers. */
  void finish(long afterLast) throws IOException {
    line = afterLast;
    time.set(clock.last());
    for (Container container : model.containers.all) {
      endStates(container);
    }
    links.addTo(entries, model.containers.all);
    clock.settle(warnings);
  }
}
