package io.gridspan.core.trace.paje;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.TraceFile;
import io.gridspan.core.trace.spill.Cursor;
import io.gridspan.core.trace.text.Flaw;
import io.gridspan.core.trace.text.Stamp;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Copies the definitions and the lines that a {@link Plan} keeps. A time outside the window moves
 * to its edge, so a state that is open there is opened by its own line, and every order is kept.
 */
final class Cut {
  private static final int BUFFERED_CHARS = 1 << 15;

  private final Index index;
  private final Plan plan;
  private final OutputStream out;
  private final StringBuilder text = new StringBuilder();
  private final Stamp time = new Stamp();
  private final Map<Verb, Layout> own = new EnumMap<>(Verb.class);
  private boolean inHeader = true;
  private boolean lastLineIsAtEnd;

  Cut(Index index, Plan plan, OutputStream out) {
    this.index = index;
    this.plan = plan;
    this.out = out;
  }

  void write(TraceFile file) throws IOException {
    try (Line line = new Line(file.open())) {
      try {
        copy(line);
      } catch (Flaw flaw) {
        throw BadTrace.atLine(file.name(), line.number, flaw.problem());
      }
    }
    flush();
  }

  private void copy(Line line) throws IOException {
    Statement statement = new Statement(line);
    Cursor step = plan.steps.all();
    boolean more = step.next();
    while (line.next()) {
      if (line.isHeader() || line.words == 0) {
        copyHeader(line);
        continue;
      }
      endHeader();
      statement.read(index.header.layoutOf(line));
      Verb verb = statement.layout.verb;
      boolean keep =
          !verb.isTimed || verb == Verb.CREATE_CONTAINER || verb == Verb.DESTROY_CONTAINER;
      for (; more && step.get(Plan.LINE) == line.number; more = step.next()) {
        if (step.get(Plan.ACTION) == Plan.POP) {
          pop(step.get(Plan.OPERAND));
        } else if (step.get(Plan.ACTION) == Plan.CARRY && verb != Verb.SET_VARIABLE) {
          set(statement, Double.longBitsToDouble(step.get(Plan.OPERAND)));
        } else {
          keep = true;
        }
      }
      if (keep) {
        copyEvent(statement);
      }
    }
    if (line.number + 1 != index.afterLastLine) {
      throw new Flaw("the file has changed since it was opened");
    }
    // A whole trace may leave open what its source does; pajeng ends that at the last line's time.
    for (; more && !(plan.isEverything && lastLineIsAtEnd); more = step.next()) {
      pop(step.get(Plan.OPERAND));
    }
  }

  /** pj_dump takes the old names of fields only with an option. */
  private void copyHeader(Line line) throws IOException {
    List<String> words = line.isHeader() ? Header.words(line) : List.of();
    Field field = words.size() == 2 ? Field.called(words.get(0)) : null;
    if (field != null && field.oldTitles.contains(words.get(0))) {
      text.append("% ").append(field.title).append(' ').append(words.get(1));
    } else {
      text.append(line.chars, line.start, line.end - line.start);
    }
    endLine();
  }

  private void endHeader() throws Flaw {
    if (inHeader && plan.pops) {
      provide(Verb.POP_STATE, 1000);
    }
    if (inHeader && plan.carries) {
      provide(Verb.SET_VARIABLE, 2000);
    }
    inHeader = false;
  }

  /** Finds the source's definition of an event that the cut must write, or adds one. */
  private void provide(Verb verb, int idFrom) throws Flaw {
    Layout layout = index.header.plainest(verb, index.earlyLayouts).orElse(null);
    if (layout == null) {
      int id = index.header.freeId(idFrom);
      if (own.values().stream().anyMatch(other -> other.id.equals(Integer.toString(id)))) {
        provide(verb, id + 1);
        return;
      }
      layout = new Layout(Integer.toString(id), verb);
      text.append("%EventDef ").append(verb.title).append(' ').append(id).append('\n');
      for (Field field : verb.required) {
        layout.add(field.title);
        String type = field == Field.TIME ? "date" : field == Field.VALUE ? "double" : "string";
        text.append("% ").append(field.title).append(' ').append(type).append('\n');
      }
      text.append("%EndEventDef\n");
    }
    own.put(verb, layout);
  }

  private void copyEvent(Statement statement) throws IOException {
    Line line = statement.line;
    int movedWord = -1;
    if (statement.layout.verb.isTimed) {
      statement.time(time);
      movedWord = plan.window.clip(time) ? statement.layout.place(Field.TIME) : -1;
      lastLineIsAtEnd = !time.isBefore(plan.window.to());
    }
    int copied = line.start;
    for (int word = 1; word < line.words; word++) {
      if (word == movedWord || (line.from(word) == line.to(word) && isExtra(statement, word))) {
        text.append(line.chars, copied, line.from(word) - copied);
        // pj_dump 1.3.6 loses count of the fields after "".
        text.append(word == movedWord ? time.toText(Stamp.SECONDS) : " ");
        copied = line.to(word);
      }
    }
    text.append(line.chars, copied, line.end - copied);
    endLine();
  }

  private static boolean isExtra(Statement statement, int word) {
    Layout layout = statement.layout;
    return word != layout.place(Field.ALIAS)
        && word != layout.place(Field.COLOR)
        && word != layout.place(Field.RANK)
        && word != layout.place(Field.EXACT_NAME)
        && layout.verb.required.stream().noneMatch(field -> layout.place(field) == word);
  }

  private void pop(long containerAndType) throws IOException {
    String container = index.model.containers.identifier((int) (containerAndType >> 32));
    String type = index.model.types.identifier((int) containerAndType);
    compose(Verb.POP_STATE, plan.window.to(), type, container, "");
  }

  private void set(Statement change, double value) throws IOException {
    String container = change.raw(Field.CONTAINER);
    compose(Verb.SET_VARIABLE, plan.window.from(), change.raw(Field.TYPE), container, "" + value);
  }

  private void compose(Verb verb, Stamp when, String type, String container, String value)
      throws IOException {
    Layout layout = Objects.requireNonNull(own.get(verb));
    String[] words = new String[layout.words()];
    Arrays.fill(words, "0");
    words[0] = layout.id;
    words[layout.place(Field.TIME)] = when.toText(Stamp.SECONDS);
    words[layout.place(Field.TYPE)] = type;
    words[layout.place(Field.CONTAINER)] = container;
    if (verb == Verb.SET_VARIABLE) {
      words[layout.place(Field.VALUE)] = value;
    }
    for (int i = 0; i < words.length; i++) {
      String word = words[i];
      boolean plain = !word.isEmpty() && word.chars().noneMatch(c -> c == '#' || Line.isSpace(c));
      text.append(i == 0 ? "" : " ").append(plain ? word : '"' + word + '"');
    }
    endLine();
  }

  private void endLine() throws IOException {
    if (text.append('\n').length() > BUFFERED_CHARS) {
      flush();
    }
  }

  private void flush() throws IOException {
    out.write(text.toString().getBytes(ISO_8859_1));
    text.setLength(0);
  }
}
