package io.gridspan.core.trace.paje;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields of an event that mean something here. A trace may add any others. */
enum Field {
  TIME("Time"),
  NAME("Name"),
  ALIAS("Alias"),
  TYPE("Type", "ContainerType", "EntityType"),
  CONTAINER("Container"),
  START_TYPE("StartContainerType", "SourceContainerType"),
  END_TYPE("EndContainerType", "DestContainerType"),
  START("StartContainer", "SourceContainer"),
  END("EndContainer", "DestContainer"),
  VALUE("Value"),
  KEY("Key"),
  COLOR("Color"),

  /** SimGrid's, for the length of a message. */
  SIZE("Size"),

  // An export's own, for what Pajé has no place for.
  RANK("Rank"),
  SITE("Site"),
  HOST("Host"),
  EXACT_NAME("EncodedName");

  final String title;

  @SuppressWarnings("ImmutableEnumChecker")
  final List<String> oldTitles;

  Field(String title, String... oldTitles) {
    this.title = title;
    this.oldTitles = List.of(oldTitles);
  }

  static @Nullable Field called(String word) {
    for (Field field : values()) {
      if (field.title.equalsIgnoreCase(word)
          || field.oldTitles.stream().anyMatch(word::equalsIgnoreCase)) {
        return field;
      }
    }
    return null;
  }

  boolean isSpelled(String word) {
    return title.equals(word) || oldTitles.contains(word);
  }
}
