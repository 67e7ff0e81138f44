package io.gridspan.gateway.library;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A function that {@code mpi.h} declares, under its full name. */
record Prototype(String returnType, String name, List<Parameter> parameters) {
  private static final Set<String> HANDLES =
      Set.of("MPI_Comm", "MPI_Group", "MPI_Request", "MPI_Message", "MPI_Win", "MPI_File");

  /**
   * One parameter.
   *
   * @param declaration as it is written in C, with the name
   * @param type the declaration's type name, without qualifiers, stars and brackets
   */
  record Parameter(String declaration, String type, String name) {
    boolean isArray() {
      return declaration.contains("[");
    }

    boolean isPointer() {
      return declaration.contains("*");
    }

    boolean isValue() {
      return !isArray() && !isPointer();
    }
  }

  /** The name without {@code MPI_}; an extension keeps its {@code MPIX_}. */
  String shortName() {
    return name.startsWith("MPI_") ? name.substring("MPI_".length()) : name;
  }

  boolean takesHandle() {
    return parameters.stream().anyMatch(parameter -> HANDLES.contains(parameter.type()));
  }

  /** The first parameter that passes this type by value. */
  Optional<Parameter> value(String type) {
    return parameters.stream().filter(p -> p.isValue() && p.type().equals(type)).findFirst();
  }

  /** The communicator that the call is about. */
  Optional<Parameter> comm() {
    boolean isAlone = parameters.size() == 1 && last().type().equals("MPI_Comm");
    return isAlone ? Optional.of(last()) : value("MPI_Comm");
  }

  Parameter last() {
    return parameters.get(parameters.size() - 1);
  }
}
