package io.gridspan.gateway.library;

import static java.util.stream.Collectors.joining;

import io.gridspan.gateway.library.FunctionTable.Across;
import io.gridspan.gateway.library.FunctionTable.Row;
import io.gridspan.gateway.library.Prototype.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The function of libgridspan's sources that serves an MPI function across sites. One serves all
 * forms: small and large counts, and for a collective also the nonblocking and persistent call. In
 * a call, the variables {@code spanning} and {@code plan} stand for the handle.
 */
final class Handwritten {
  private static final String PERSISTENT = "_init";

  /** Functions and types of parameters that the standard makes const, and some versions do not. */
  private static final String SOMETIMES_CONST =
      "Psend_init void|Pready_list int|Request_get_status_\\w+ MPI_Request";

  private final Prototype function;
  private final Row row;

  Handwritten(Prototype function, Row row) {
    this.function = function;
    this.row = row;
  }

  /** Makes the compiler check the sources' signatures. Only a function's plainest form has any. */
  Stream<String> declarations() {
    if (!name().equals(function.shortName())) {
      return Stream.empty();
    }
    return switch (row.across()) {
      case ENTRY, OWN, SIZED, SPAN, FILE, WINDOW -> Stream.of(declare("gs_"));
      case PLAN -> Stream.of(declare("gs_plan_"));
      case PLANS -> Stream.of(declare("gs_plan_"), declare("gs_inter_"));
      default -> Stream.empty();
    };
  }

  String call() {
    return call("gs_");
  }

  /** A call that fills the schedule, and runs, starts or keeps it. */
  String runPlan(boolean mayBeInter) {
    String planning = call("gs_plan_");
    if (mayBeInter) {
      String inter = row.across() == Across.PLANS ? call("gs_inter_") : "gs_no_inter(spanning)";
      planning = "spanning->is_inter ? " + inter + " : " + planning;
    }
    if (!isRequest()) {
      return "gs_schedule_run(plan, " + planning + ")";
    }
    String verb = row.name().endsWith(PERSISTENT) ? "keep" : "start";
    return "gs_schedule_" + verb + "(plan, " + planning + ", " + function.last().name() + ")";
  }

  /** The file or window that the call is about. */
  Parameter object() {
    String type = row.across() == Across.FILE ? "MPI_File" : "MPI_Win";
    return function.parameters().stream()
        .filter(p -> p.type().equals(type))
        .findFirst()
        .orElseThrow();
  }

  private String name() {
    if (!row.isPlanned() || !isRequest()) {
      return row.name();
    }
    return row.name().endsWith(PERSISTENT)
        ? row.name().replace(PERSISTENT, "")
        : Character.toUpperCase(row.name().charAt(1)) + row.name().substring(2);
  }

  private boolean isRequest() {
    return function.last().type().equals("MPI_Request");
  }

  private String declare(String prefix) {
    List<Slot> slots = slots();
    String list = slots.stream().map(Slot::declaration).collect(joining(", "));
    return "int " + prefix + name() + "(" + (slots.isEmpty() ? "void" : list) + ");";
  }

  private String call(String prefix) {
    return prefix + name() + slots().stream().map(Slot::argument).collect(joining(", ", "(", ")"));
  }

  private record Slot(String declaration, String argument) {}

  private List<Slot> slots() {
    List<Parameter> parameters = new ArrayList<>(function.parameters());
    List<Slot> slots = new ArrayList<>();
    if (row.across() == Across.FILE || row.across() == Across.WINDOW) {
      String table = row.across() == Across.FILE ? "gs_file" : "gs_window";
      slots.add(new Slot(table + " *spanning", "spanning"));
      // The handle stays if the call sets it.
      if (object().isValue()) {
        parameters.remove(object());
      }
    }
    if (row.isPlanned()) {
      parameters.removeIf(p -> p.type().equals("MPI_Request") || p.type().equals("MPI_Info"));
    }
    parameters.forEach(parameter -> slots.add(slot(parameter)));
    return slots;
  }

  private Slot slot(Parameter parameter) {
    String name = parameter.name();
    boolean isComm = function.comm().equals(Optional.of(parameter));
    if (isComm && row.isPlanned()) {
      return new Slot("gs_schedule *plan", "plan");
    }
    if (isComm && row.across() == Across.SPAN && parameter.isValue()) {
      return new Slot("gs_comm *comm", "spanning");
    }
    if (row.isPlanned() && parameter.isArray() && !parameter.type().equals("MPI_Datatype")) {
      return new Slot("gs_counts " + name, "GS_COUNTS(" + name + ")");
    }
    return new Slot(spelling(parameter), name);
  }

  private String spelling(Parameter parameter) {
    String name = parameter.name();
    if ((row.name() + " " + parameter.type()).matches(SOMETIMES_CONST)
        && (parameter.isArray() || parameter.isPointer())) {
      return "const " + parameter.declaration().replace("const ", "");
    }
    boolean widens = row.across() != Across.OWN && row.across() != Across.ENTRY;
    // Open MPI's MPI_Rput has a "target_cout".
    if (widens && parameter.isValue() && name.matches(".*coun?t.*")) {
      return "MPI_Count " + name;
    }
    return widens && parameter.isValue() && name.equals("disp_unit")
        ? "MPI_Aint " + name
        : parameter.declaration();
  }
}
