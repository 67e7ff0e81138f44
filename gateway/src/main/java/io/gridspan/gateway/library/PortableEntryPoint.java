package io.gridspan.gateway.library;

import io.gridspan.gateway.library.FunctionTable.Row;

/**
 * The C code between a portable rank's program and one function of solo's {@code mpi.h}. Every
 * communicator has a side table there, so one that lacks it is simply wrong.
 */
final class PortableEntryPoint {
  private final Prototype function;
  private final Row row;
  private final EntryPoint calls;
  private final Handwritten own;

  PortableEntryPoint(Prototype function, Row row, MpiHeader header) {
    this.function = function;
    this.row = row;
    this.calls = new EntryPoint(function, row, header);
    this.own = new Handwritten(function, row);
  }

  String definition() {
    return "%s %s(%s) {\n    %s\n}\n"
        .formatted(function.returnType(), function.name(), calls.parameterList(), body());
  }

  private String body() {
    if (!function.returnType().equals("int")) {
      return "return solo_" + calls.call(row.name()) + ";";
    }
    return switch (row.across()) {
      case NATIVE -> within("gs_enter", "solo_" + calls.call(row.name()));
      case ENTRY -> within("gs_enter", own.call());
      case OWN, SIZED -> within("gs_enter_running", own.call());
      case SPAN -> onSideTable("", own.call());
      case PLAN, PLANS ->
          onSideTable("gs_schedule *plan = gs_schedule_new(spanning);", own.runPlan(false));
      default ->
          throw new IllegalStateException(
              "solo's mpi.h declares " + function.name() + ", which cannot span sites");
    };
  }

  private String within(String enter, String call) {
    return "%s(\"%s\");\n    return gs_leave(%s);".formatted(enter, function.name(), call);
  }

  private String onSideTable(String preparation, String call) {
    return String.join(
        "\n    ",
        "gs_enter_running(\"" + function.name() + "\");",
        "gs_comm *spanning = gs_comm_find(" + calls.comm() + ");",
        "if (!spanning) return gs_leave(solo_bad_comm(" + calls.comm() + "));",
        preparation,
        "return gs_leave(" + call + ");");
  }
}
