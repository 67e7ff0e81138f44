package io.gridspan.core.trace.paje;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.trace.text.Stamp;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLEncoder;

/** Writes an export's lines, and the header that says what their fields are. */
final class ExportText {
  private static final int BUFFERED_CHARS = 1 << 15;

  /** The events of an export. Those called EXACT also hold a name that Pajé cannot spell. */
  enum Shape {
    CONTAINER_TYPE(0, Verb.DEFINE_CONTAINER_TYPE, "Alias Type Name"),
    STATE_TYPE(1, Verb.DEFINE_STATE_TYPE, "Alias Type Name"),
    EVENT_TYPE(2, Verb.DEFINE_EVENT_TYPE, "Alias Type Name"),
    LINK_TYPE(3, Verb.DEFINE_LINK_TYPE, "Alias Type StartContainerType EndContainerType Name"),
    VALUE(4, Verb.DEFINE_VALUE, "Alias Type Color:color Name"),
    EXACT_VALUE(5, Verb.DEFINE_VALUE, "Alias Type Color:color Name EncodedName"),
    CREATE(6, Verb.CREATE_CONTAINER, "Time:date Alias Type Container Rank:int Site Host Name"),
    DESTROY(7, Verb.DESTROY_CONTAINER, "Time:date Type Name"),
    PUSH(8, Verb.PUSH_STATE, "Time:date Type Container Value"),
    POP(9, Verb.POP_STATE, "Time:date Type Container"),
    EVENT(10, Verb.NEW_EVENT, "Time:date Type Container Value"),
    START(11, Verb.START_LINK, "Time:date Type Container Value StartContainer Key Size:double"),
    END(12, Verb.END_LINK, "Time:date Type Container Value EndContainer Key");

    final int id;
    private final Verb verb;
    private final String fields;

    Shape(int id, Verb verb, String fields) {
      this.id = id;
      this.verb = verb;
      this.fields = fields;
    }
  }

  private final OutputStream out;
  private final long ticksPerSecond;
  private final StringBuilder text = new StringBuilder();
  private final Stamp time = new Stamp();

  ExportText(OutputStream out, long ticksPerSecond) {
    this.out = out;
    this.ticksPerSecond = ticksPerSecond;
    text.append("#This file was generated using gridspan");
    for (Shape shape : Shape.values()) {
      text.append("\n%EventDef ").append(shape.verb.title).append(' ').append(shape.id);
      for (String field : shape.fields.split(" ", -1)) {
        text.append("\n% ")
            .append(field.contains(":") ? field.replace(':', ' ') : field + " string");
      }
      text.append("\n%EndEventDef");
    }
  }

  /** Starts a line, which the caller goes on with. */
  StringBuilder line(Shape shape) throws IOException {
    if (text.length() > BUFFERED_CHARS) {
      flush();
    }
    return text.append('\n').append(shape.id).append(' ');
  }

  StringBuilder line(Shape shape, long ticks) throws IOException {
    time.setTicks(ticks, ticksPerSecond);
    time.appendTo(line(shape), Stamp.SECONDS);
    return text.append(' ');
  }

  void value(int region, String type, String name) throws IOException {
    String field = quote(name);
    boolean exact = field.equals('"' + name + '"');
    line(exact ? Shape.VALUE : Shape.EXACT_VALUE)
        .append('r')
        .append(region)
        .append(' ')
        .append(type);
    int colour = (name.hashCode() * 0x9E3779B1) >>> 8;
    text.append(" \"0.").append(2 + (colour & 7)).append(" 0.").append(2 + ((colour >> 8) & 7));
    text.append(" 0.").append(2 + ((colour >> 16) & 7)).append("\" ").append(field);
    if (!exact) {
      text.append(" =").append(URLEncoder.encode(name, UTF_8));
    }
  }

  /** The nearest thing that Pajé, which has no escapes, can say. pj_dump misreads "". */
  static String quote(String name) {
    return '"'
        + (name.isEmpty() ? " " : name.replace('"', '\'').replaceAll("\\p{Cntrl}", " "))
        + '"';
  }

  void finish() throws IOException {
    text.append('\n');
    flush();
  }

  private void flush() throws IOException {
    out.write(text.toString().getBytes(UTF_8));
    text.setLength(0);
  }
}
