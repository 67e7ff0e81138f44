package io.gridspan.core.trace.paje;

/** A type of container, or of the states, events, variables or links that such a container has. */
final class Type {
  final int number;
  final Verb definedBy;
  final String name;

  /** For a type of container. */
  boolean hasStates;

  Type(int number, Verb definedBy, String name) {
    this.number = number;
    this.definedBy = definedBy;
    this.name = name;
  }
}
