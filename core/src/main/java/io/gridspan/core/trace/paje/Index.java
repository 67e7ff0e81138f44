package io.gridspan.core.trace.paje;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.TraceFile;
import io.gridspan.core.trace.spill.Records;
import io.gridspan.core.trace.spill.Spill;
import io.gridspan.core.trace.text.Clock;
import io.gridspan.core.trace.text.Flaw;
import io.gridspan.core.trace.text.NameBudget;
import io.gridspan.core.trace.text.Warnings;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads a file's lines, and holds all that is known of it afterwards. */
final class Index {
  private static final String CREATOR = "#This file was generated using ";
  private static final int MAX_CREATOR_CHARS = 200;

  final Header header;
  final Model model;
  final Links links;
  final Clock clock;
  final Records entries;
  final Timelines timelines;
  final Map<String, String> properties = new LinkedHashMap<>();

  /** The line at which the states end that the file leaves open. */
  final long afterLastLine;

  /** How many kinds of event are defined before the first event. */
  int earlyLayouts = -1;

  private final Warnings warnings = new Warnings("line");
  private final Replay replay;

  Index(TraceFile file, Spill spill) throws IOException {
    NameBudget budget = new NameBudget();
    header = new Header(budget);
    replay = new Replay(spill, budget, warnings);
    model = replay.model;
    links = replay.links;
    clock = replay.clock;
    try (Line line = new Line(file.open())) {
      try {
        read(line);
      } catch (Flaw flaw) {
        throw BadTrace.atLine(file.name(), Math.max(1, line.number), flaw.problem());
      }
      afterLastLine = line.number + 1;
    }
    replay.finish(afterLastLine);
    entries = replay.entries.sorted();
    timelines = new Timelines(model.containers.all);
    warnings.putInto(properties);
  }

  private void read(Line line) throws IOException {
    Statement statement = new Statement(line);
    boolean endsInLine = false;
    while (line.next()) {
      endsInLine = !line.isEnded;
      if (line.isHeader()) {
        header.read(line);
      } else if (line.words > 0) {
        readEvent(statement);
      } else if (header.isEmpty()) {
        readComment(line.text());
      }
    }
    header.checkFinished();
    if (header.isEmpty()) {
      throw new Flaw("this is no Pajé trace: it defines no event");
    }
    doubtEnd(endsInLine);
  }

  /** Pajé has no mark for its end, but a writer that finishes destroys its containers. */
  private void doubtEnd(boolean endsInLine) {
    long alive =
        model.containers.all.stream().filter(c -> c.parent != null && !c.isDestroyed).count();
    boolean destroys = header.plainest(Verb.DESTROY_CONTAINER, header.size()).isPresent();
    if (model.containers.all.size() == 1) {
      warnings.add("The file creates no container. It may have been cut short");
    } else if (replay.openStates() > 0) {
      warnings.add(
          "States that are still open where the file ends, and count until its last event: "
              + replay.openStates()
              + ". It may have been cut short");
    } else if (alive > 0 && endsInLine) {
      warnings.add("The last line has no line break. The file may have been cut short");
    } else if (alive > 0 && destroys) {
      warnings.add(
          "Containers that are never destroyed: " + alive + ". The file may have been cut short");
    }
  }

  private void readEvent(Statement statement) throws IOException {
    statement.read(header.layoutOf(statement.line));
    if (statement.line.words != statement.layout.words()) {
      warnings.count(
          "Lines with more or fewer fields than their event has (a name with spaces needs quotes)",
          statement.line.number);
    }
    if (earlyLayouts < 0) {
      earlyLayouts = header.size();
    }
    replay.perform(statement);
  }

  /** SimGrid signs its traces. */
  private void readComment(String comment) {
    if (comment.startsWith(CREATOR) && comment.length() < MAX_CREATOR_CHARS) {
      properties.put("creator", Line.decode(comment.substring(CREATOR.length())).strip());
    }
  }
}
