package io.gridspan.gateway.library;

import static java.util.stream.Collectors.joining;

import io.gridspan.gateway.library.FunctionTable.Across;
import io.gridspan.gateway.library.FunctionTable.InSite;
import io.gridspan.gateway.library.FunctionTable.Row;
import io.gridspan.gateway.library.Prototype.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The C code that stands between a program and one function of the site's MPI. */
final class EntryPoint {
  private static final int SOURCE_POSITION = 3;

  private final Prototype function;
  private final Row row;
  private final MpiHeader header;

  EntryPoint(Prototype function, Row row, MpiHeader header) {
    this.function = function;
    this.row = row;
    this.header = header;
  }

  /** False where the program may call the site's MPI directly. */
  boolean isNeeded() {
    return switch (row.across()) {
      case NATIVE, SITE -> row.inSite() != InSite.NOTHING;
      case REFUSED -> !spanTests().isEmpty();
      default -> true;
    };
  }

  /** Declares what the C sources must define, so that the compiler checks their signatures. */
  Stream<String> handwrittenDeclarations() {
    Stream<String> across =
        switch (row.across()) {
          case ENTRY, OWN -> Stream.of(declare("gs_", Parameter::declaration));
          case SPAN ->
              Stream.of(declare("gs_", p -> isComm(p) ? "gs_comm *comm" : p.declaration()));
          case FILE -> row.name().endsWith("_c") ? Stream.empty() : Stream.of(declareOnFile());
          case PLAN ->
              isNonblocking()
                  ? Stream.empty()
                  : Stream.of(
                      declare("gs_plan_", p -> isComm(p) ? "gs_schedule *plan" : p.declaration()));
          default -> Stream.empty();
        };
    return row.inSite() == InSite.OWN
        ? Stream.concat(across, Stream.of(declare("gs_site_", Parameter::declaration)))
        : across;
  }

  /** Defines both names, since Fortran bindings call the one that starts with P. */
  String definition() {
    String list = parameterList();
    boolean profiled = header.hasProfilingName(function);
    String name = (profiled ? "P" : "") + function.name();
    StringBuilder code = new StringBuilder("GS_EXPORT int " + name + "(" + list + ") {\n");
    body().forEach(line -> code.append("    ").append(line).append('\n'));
    code.append("}\n");
    if (profiled) {
      code.append("GS_EXPORT int " + function.name() + "(" + list + ")");
      code.append(" __attribute__((alias(\"" + name + "\")));\n");
    }
    return code.toString();
  }

  String parameterList() {
    return list(function.parameters(), Parameter::declaration);
  }

  private List<String> body() {
    String passOn = "return gs_native()->" + call(row.name()) + ";";
    if (row.across() == Across.ENTRY) {
      return List.of("gs_native();", "return gs_" + call(row.name()) + ";");
    }
    if (row.across() == Across.NEVER) {
      String refuse = "gs_refuse_outright(\"" + function.name() + "\", " + comm() + ")";
      return List.of("if (gs_in_grid()) return " + refuse + ";", passOn);
    }
    List<String> lines = new ArrayList<>();
    lines.add("if (!gs_intercepting()) " + passOn);
    lines.add("gs_enter(\"" + function.name() + "\");");
    if (row.across() == Across.OWN) {
      lines.add(leave("gs_" + call(row.name())));
    } else {
      lines.addAll(acrossSites());
      lines.addAll(inOneSite());
    }
    return lines;
  }

  private List<String> acrossSites() {
    List<String> lines = new ArrayList<>();
    if (row.across() == Across.SPAN || row.across() == Across.PLAN) {
      lines.add("gs_comm *spanning = gs_comm_find(" + comm() + ");");
      lines.add("if (spanning) {");
      if (row.across() == Across.SPAN) {
        lines.add("    " + leave(callSpanning()));
      } else {
        lines.add("    gs_schedule *plan = gs_schedule_new(spanning);");
        lines.add("    " + leave(runPlan()));
      }
      lines.add("}");
    }
    if (row.across() == Across.FILE) {
      Parameter file = function.parameters().get(0);
      String handle =
          file.isPointer() ? file.name() + " ? *" + file.name() + " : MPI_FILE_NULL" : file.name();
      lines.add("gs_file *spanning = gs_file_find(" + handle + ");");
      lines.add("if (spanning) " + leave(callOnFile()));
    }
    if (!spanTests().isEmpty()) {
      String refuse =
          window().map(win -> "gs_refuse_on_window(" + win + ")").orElse(refuseOnComm());
      lines.add("if (" + String.join(" || ", spanTests()) + ") " + leave(refuse));
    }
    return lines;
  }

  /** A call in which the variable {@code spanning} stands for the communicator. */
  String callSpanning() {
    return callWith("gs_" + row.name(), function.parameters(), "spanning");
  }

  private String declareOnFile() {
    List<String> parameters = new ArrayList<>(List.of("gs_file *spanning"));
    for (Parameter p : besideFile()) {
      parameters.add(p.name().equals("count") ? "MPI_Count count" : p.declaration());
    }
    return "int gs_" + row.name() + "(" + String.join(", ", parameters) + ");";
  }

  private String callOnFile() {
    String others = besideFile().stream().map(p -> ", " + p.name()).collect(joining());
    return "gs_" + row.name().replaceFirst("_c$", "") + "(spanning" + others + ")";
  }

  /** The file comes first, and stays among them if the call sets its handle. */
  private List<Parameter> besideFile() {
    List<Parameter> all = function.parameters();
    return all.subList(all.get(0).isPointer() ? 0 : 1, all.size());
  }

  /** A call that fills and runs or starts the schedule in the variable {@code plan}. */
  String runPlan() {
    if (!isNonblocking()) {
      String plan = callWith("gs_plan_" + row.name(), function.parameters(), "plan");
      return "gs_schedule_run(plan, " + plan + ")";
    }
    String blocking = Character.toUpperCase(row.name().charAt(1)) + row.name().substring(2);
    String plan = callWith("gs_plan_" + blocking, withoutLast(), "plan");
    return "gs_schedule_start(plan, " + plan + ", " + function.last().name() + ")";
  }

  private List<String> inOneSite() {
    return switch (row.inSite()) {
      case NOTHING -> List.of(leaveToNative());
      case TICK -> List.of("gs_tick();", "gs_missed();", leaveToNative());
      case OWN -> List.of(leave("gs_site_" + call(row.name())));
      case POLL, SHORT -> poll();
      case BARRIER -> List.of(afterBarrier());
    };
  }

  private String leaveToNative() {
    return "{ gs_leave(MPI_SUCCESS); return native." + call(row.name()) + "; }";
  }

  private String afterBarrier() {
    return ("{ int error = gs_leave(" + awaitMembers() + "); if (error) return error;")
        + (" gs_courtesy_begin(); return gs_courtesy_end(native." + call(row.name()) + "); }");
  }

  private List<String> poll() {
    List<String> lines = new ArrayList<>();
    if (row.inSite() == InSite.SHORT) {
      String hook = "gs_short_" + row.name().replaceFirst("_c$", "");
      lines.add("if (" + call(hook) + ") " + leave("MPI_SUCCESS"));
    }
    function
        .value("MPI_Op")
        .ifPresent(
            op -> lines.add("if (!gs_op_is_predefined(" + op.name() + ")) " + afterBarrier()));
    boolean receives = function.last().type().equals("MPI_Status");
    if (receives) {
      // MPICH 4.0 gives a nonblocking receive from nobody the wrong status.
      String source = function.parameters().get(SOURCE_POSITION).name();
      lines.add("if (" + source + " == MPI_PROC_NULL) " + leaveToNative());
    }
    String nonblocking =
        "I" + Character.toLowerCase(row.name().charAt(0)) + row.name().substring(1);
    String arguments = list(receives ? withoutLast() : function.parameters(), Parameter::name);
    String status = receives ? function.last().name() : "MPI_STATUS_IGNORE";
    lines.add("MPI_Request started;");
    lines.add("int error = native." + nonblocking + "(" + arguments + ", &started);");
    lines.add(leave("error ? error : gs_wait_native(" + comm() + ", &started, " + status + ")"));
    return lines;
  }

  private String awaitMembers() {
    Parameter handle =
        function.parameters().stream()
            .filter(p -> Set.of("MPI_Comm", "MPI_Win", "MPI_File").contains(p.type()))
            .findFirst()
            .orElseThrow();
    String kind = handle.type().substring("MPI_".length()).toLowerCase(Locale.ROOT);
    return "gs_await_" + kind + "(" + (handle.isPointer() ? "*" : "") + handle.name() + ")";
  }

  /** Conditions under which an argument spans sites and nothing here can serve it. */
  private List<String> spanTests() {
    List<String> tests = new ArrayList<>();
    boolean refused = row.across() == Across.REFUSED;
    // A second communicator, as in MPI_Intercomm_create, means something at one rank only.
    if (refused && !comm().equals("MPI_COMM_WORLD")) {
      tests.add("gs_comm_find(" + comm() + ")");
    }
    for (Parameter parameter : function.parameters()) {
      String name = parameter.name();
      if (parameter.type().equals("MPI_Group") && parameter.isValue()) {
        tests.add("gs_group_spans(" + name + ")");
      } else if (refused && parameter.type().equals("MPI_File") && parameter.isValue()) {
        tests.add("gs_file_find(" + name + ")");
      } else if (refused && parameter.type().equals("MPI_Message") && parameter.isPointer()) {
        tests.add("gs_probed_message(" + name + ")");
      } else if (refused && parameter.type().equals("MPI_Request") && parameter.isValue()) {
        tests.add("gs_request_find(" + name + ")");
      } else if (refused && parameter.type().equals("MPI_Request") && parameter.isArray()) {
        tests.add("gs_request_any(" + function.parameters().get(0).name() + ", " + name + ")");
      }
    }
    return tests;
  }

  /** The communicator that the call is about, and that its errors are raised on. */
  String comm() {
    List<Parameter> all = function.parameters();
    if (all.size() == 1 && all.get(0).type().equals("MPI_Comm") && all.get(0).isPointer()) {
      return "*" + all.get(0).name();
    }
    return function.value("MPI_Comm").map(Parameter::name).orElse("MPI_COMM_WORLD");
  }

  private Optional<String> window() {
    return function.value("MPI_Win").map(Parameter::name);
  }

  private String refuseOnComm() {
    return "gs_refuse(" + comm() + ")";
  }

  private boolean isComm(Parameter parameter) {
    return parameter.name().equals(comm());
  }

  private boolean isNonblocking() {
    return function.last().type().equals("MPI_Request");
  }

  private List<Parameter> withoutLast() {
    return function.parameters().subList(0, function.parameters().size() - 1);
  }

  private String declare(String prefix, Function<Parameter, String> spelling) {
    return "int " + prefix + row.name() + "(" + list(function.parameters(), spelling) + ");";
  }

  String call(String name) {
    return callWith(name, function.parameters(), comm().replace("*", ""));
  }

  private String callWith(String name, List<Parameter> parameters, String inPlaceOfComm) {
    String arguments =
        parameters.stream().map(p -> isComm(p) ? inPlaceOfComm : p.name()).collect(joining(", "));
    return name + "(" + arguments + ")";
  }

  private static String leave(String result) {
    return "return gs_leave(" + result + ");";
  }

  private static String list(List<Parameter> parameters, Function<Parameter, String> spelling) {
    return parameters.isEmpty() ? "void" : parameters.stream().map(spelling).collect(joining(", "));
  }
}
