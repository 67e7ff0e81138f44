package io.gridspan.core.trace.metadata;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The groups of fields that people fill in. The execution layer comes from the trace itself. */
public enum Layer {
  TRACE,
  SYSTEM,
  APPLICATION;

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The first is its name. */
  public List<Field> fields() {
    return Stream.of(Field.values()).filter(field -> field.layer() == this).toList();
  }

  public Field nameField() {
    return fields().get(0);
  }
}
