package io.gridspan.core.trace.paje;

import io.gridspan.core.trace.text.Longs;
import io.gridspan.core.trace.text.Stamp;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A container, and how it stands at the current line. */
final class Container {
  final int number;
  final @Nullable Container parent;
  final Type type;
  final String name;
  final List<Container> children = new ArrayList<>();
  final Map<Type, Track> tracks = new LinkedHashMap<>(2);
  int openStates;
  boolean isDestroyed;
  boolean hasEvents;

  /** As a field or its name gives it, or -1. */
  int statedRank = -1;

  boolean statesNoRank;
  String site = "";
  String host = "";

  /** What a container has of one type. Its times may not fall. */
  static final class Track {
    static final int REGION = 0;
    static final int SECONDS = 1;
    static final int FEMTOS = 2;
    static final int LINE = 3;

    final Type type;
    final Stamp time = new Stamp();
    final Longs states = new Longs(4);
    double value;

    Track(Type type) {
      this.type = type;
    }
  }

  Container(int number, @Nullable Container parent, Type type, String name) {
    this.number = number;
    this.parent = parent;
    this.type = type;
    this.name = name;
  }
}
