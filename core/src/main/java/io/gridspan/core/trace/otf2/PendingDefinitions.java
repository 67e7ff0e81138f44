package io.gridspan.core.trace.otf2;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Global definitions that wait to be written. OTF2's tools want each kind numbered from 0 in order,
 * and every definition after those that it refers to.
 */
final class PendingDefinitions {
  /** The kinds that are numbered apart, in the order in which they are written. */
  enum Kind {
    ATTRIBUTE,
    TREE_NODE,
    LOCATION_GROUP,
    LOCATION,
    REGION,
    GROUP,
    COMM
  }

  private record Pending(int type, long id, Consumer<Encoder> fields) {}

  private final Map<String, Integer> strings = new LinkedHashMap<>();
  private final Map<Kind, List<Pending>> kinds = new LinkedHashMap<>();

  int string(String text) {
    return strings.computeIfAbsent(text, unused -> strings.size());
  }

  /** Gives the definition its id. The fields that follow the id are asked for when writing. */
  int add(Kind kind, int type, Consumer<Encoder> fields) {
    int id = count(kind);
    add(kind, type, id, fields);
    return id;
  }

  void add(Kind kind, int type, long id, Consumer<Encoder> fields) {
    of(kind).add(new Pending(type, id, fields));
  }

  int count(Kind kind) {
    return of(kind).size();
  }

  /** Returns how many were written. */
  long writeTo(ChunkWriter out) throws IOException {
    for (Map.Entry<String, Integer> string : strings.entrySet()) {
      out.definition(
          DefinitionType.STRING, out.fields().u32(string.getValue()).string(string.getKey()));
    }
    long written = strings.size();
    for (Kind kind : Kind.values()) {
      for (Pending pending : of(kind)) {
        Encoder fields = out.fields().u64(pending.id());
        pending.fields().accept(fields);
        out.definition(pending.type(), fields);
        written++;
      }
    }
    return written;
  }

  private List<Pending> of(Kind kind) {
    return kinds.computeIfAbsent(kind, unused -> new ArrayList<>());
  }
}
