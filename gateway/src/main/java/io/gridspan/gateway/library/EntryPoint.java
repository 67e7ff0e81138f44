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
  private final Prototype function;
  private final Row row;
  private final MpiHeader header;
  private final Handwritten own;

  EntryPoint(Prototype function, Row row, MpiHeader header) {
    this.function = function;
    this.row = row;
    this.header = header;
    this.own = new Handwritten(function, row);
  }

  /** False where the program may call the site's MPI directly. */
  boolean isNeeded() {
    return switch (row.across()) {
      case NATIVE -> row.inSite() != InSite.NOTHING;
      case REFUSED -> !spanTests().isEmpty();
      default -> true;
    };
  }

  /** Declares what the C sources must define, so that the compiler checks their signatures. */
  Stream<String> handwrittenDeclarations() {
    if (row.inSite() != InSite.OWN) {
      return own.declarations();
    }
    String inSite = "int gs_site_" + function.shortName() + "(" + parameterList() + ");";
    return Stream.concat(own.declarations(), Stream.of(inSite));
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

  String shortName() {
    return function.shortName();
  }

  String parameterList() {
    return list(function.parameters(), Parameter::declaration);
  }

  private List<String> body() {
    String passOn = "return gs_native()->" + call(function.shortName()) + ";";
    if (row.across() == Across.ENTRY) {
      return List.of("gs_native();", "return " + own.call() + ";");
    }
    if (row.across() == Across.NEVER) {
      String refuse = "gs_refuse_outright(\"" + function.name() + "\", " + comm() + ")";
      return List.of("if (gs_in_grid()) return " + refuse + ";", passOn);
    }
    List<String> lines = new ArrayList<>();
    lines.add("if (!gs_intercepting()) " + passOn);
    lines.add("gs_enter(\"" + function.name() + "\");");
    if (row.across() == Across.OWN || row.across() == Across.SIZED) {
      lines.add(leave(own.call()));
    } else {
      lines.addAll(acrossSites());
      lines.addAll(inOneSite());
    }
    return lines;
  }

  private List<String> acrossSites() {
    List<String> lines = new ArrayList<>();
    if (row.across() == Across.SPAN || row.isPlanned()) {
      lines.add("gs_comm *spanning = gs_comm_find(" + comm() + ");");
      lines.add("if (spanning) {");
      if (row.isPlanned()) {
        lines.add("    gs_schedule *plan = gs_schedule_new(spanning);");
      }
      lines.add("    " + leave(row.isPlanned() ? own.runPlan(true) : own.call()));
      lines.add("}");
    }
    if (row.across() == Across.FILE || row.across() == Across.WINDOW) {
      String table = "gs_" + row.across().name().toLowerCase(Locale.ROOT);
      String name = own.object().name();
      String nothing = own.object().type().toUpperCase(Locale.ROOT) + "_NULL";
      String handle = own.object().isPointer() ? name + " ? *" + name + " : " + nothing : name;
      lines.add(table + " *spanning = " + table + "_find(" + handle + ");");
      lines.add("if (spanning) " + leave(own.call()));
    }
    if (!spanTests().isEmpty()) {
      String refuse =
          window().map(win -> "gs_refuse_on_window(" + win + ")").orElse(refuseOnComm());
      lines.add("if (" + String.join(" || ", spanTests()) + ") " + leave(refuse));
    }
    return lines;
  }

  private List<String> inOneSite() {
    return switch (row.inSite()) {
      case NOTHING -> List.of(leaveToNative());
      case TICK -> List.of("gs_tick();", "gs_missed();", leaveToNative());
      case OWN -> List.of(leave("gs_site_" + call(function.shortName())));
      case POLL, SHORT -> poll();
      case BARRIER -> List.of(afterBarrier());
    };
  }

  private String leaveToNative() {
    return "{ gs_leave(MPI_SUCCESS); return native." + call(function.shortName()) + "; }";
  }

  private String afterBarrier() {
    return ("{ int error = gs_leave(" + awaitMembers() + "); if (error) return error;")
        + (" gs_courtesy_begin(); return gs_courtesy_end(native."
            + call(function.shortName())
            + "); }");
  }

  private List<String> poll() {
    List<String> lines = new ArrayList<>();
    if (row.inSite() == InSite.SHORT) {
      String hook = "gs_short_" + row.name();
      lines.add("if (" + call(hook) + ") " + leave("MPI_SUCCESS"));
    }
    lines.add("if (gs_must_block_on(" + comm() + ")) " + afterBarrier());
    function
        .value("MPI_Op")
        .ifPresent(
            op -> lines.add("if (!gs_op_is_predefined(" + op.name() + ")) " + afterBarrier()));
    String name = function.shortName();
    String nonblocking = "I" + Character.toLowerCase(name.charAt(0)) + name.substring(1);
    String arguments = list(function.parameters(), Parameter::name);
    lines.add("MPI_Request started;");
    lines.add("int error = native." + nonblocking + "(" + arguments + ", &started);");
    lines.add(leave("error ? error : gs_wait_native(" + comm() + ", &started, MPI_STATUS_IGNORE)"));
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
      } else if (refused && parameter.type().equals("MPI_Win") && parameter.isValue()) {
        tests.add("gs_window_find(" + name + ")");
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
    return function
        .comm()
        .map(p -> p.isPointer() ? "(%1$s ? *%1$s : MPI_COMM_NULL)".formatted(p.name()) : p.name())
        .orElse("MPI_COMM_WORLD");
  }

  private Optional<String> window() {
    return function.value("MPI_Win").map(Parameter::name);
  }

  private String refuseOnComm() {
    return "gs_refuse(" + comm() + ")";
  }

  String call(String name) {
    return name
        + function.parameters().stream().map(Parameter::name).collect(joining(", ", "(", ")"));
  }

  private static String leave(String result) {
    return "return gs_leave(" + result + ");";
  }

  private static String list(List<Parameter> parameters, Function<Parameter, String> spelling) {
    return parameters.isEmpty() ? "void" : parameters.stream().map(spelling).collect(joining(", "));
  }
}
