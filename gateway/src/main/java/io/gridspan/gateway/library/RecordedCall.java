package io.gridspan.gateway.library;

import static java.util.stream.Collectors.joining;

import io.gridspan.gateway.library.CallTable.Moment;
import io.gridspan.gateway.library.CallTable.Step;
import io.gridspan.gateway.library.Prototype.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The C code that records one function, and passes the call on to libgridspan or the MPI. */
final class RecordedCall {
  private static final Pattern PARAMETER = Pattern.compile("\\$([0-9]+)");

  /** Bindings call these for every argument, and in MPICH most are macros. */
  private static final Pattern CONVERSION =
      Pattern.compile(".*_((c|f|f08)2(c|f|f08)|toint|fromint)");

  private final Prototype function;
  private final List<Step> steps;
  private final boolean profiled;

  RecordedCall(Prototype function, CallTable table, MpiHeader header) {
    this.function = function;
    this.steps = table.stepsOf(function);
    this.profiled = header.hasProfilingName(function);
  }

  static boolean isNeeded(Prototype function) {
    return !CONVERSION.matcher(function.name()).matches();
  }

  /** Names are in parentheses, since an MPI may also have them as macros. */
  String definition() {
    String name = (profiled ? "P" : "") + function.name();
    String code = head(name) + body().stream().collect(joining("\n    ", " {\n    ", "\n}\n"));
    return profiled
        ? code + head(function.name()) + " __attribute__((alias(\"" + name + "\")));\n"
        : code;
  }

  private String head(String name) {
    String list = function.parameters().stream().map(Parameter::declaration).collect(joining(", "));
    return "GS_EXPORT %s (%s)(%s%s)"
        .formatted(
            function.returnType(),
            name,
            list.isEmpty() ? "void" : list,
            function.name().equals("MPI_Pcontrol") ? ", ..." : "");
  }

  private List<String> body() {
    String passOn =
        function.parameters().stream()
            .map(Parameter::name)
            .collect(joining(", ", "(native." + function.shortName() + ")(", ");"));
    List<String> lines = new ArrayList<>();
    lines.add(
        "static gs_region gs_this = {.name = \"%s\", .is_mpi = true, .polls = %s};"
            .formatted(function.name(), !code(Moment.POLLS).isEmpty()));
    lines.add("gs_call call;");
    lines.add("if (!gs_call_begin(&call, &gs_this, GS_CALLER)) return " + passOn);
    lines.addAll(code(Moment.BEFORE));
    List<String> ending = code(Moment.WORK).isEmpty() ? List.of() : addWork(lines);
    lines.add(function.returnType() + " outcome = " + passOn);
    lines.addAll(ending);
    lines.addAll(code(Moment.AFTER));
    code(Moment.SUCCESS).forEach(line -> lines.add("if (!outcome) { " + line + " }"));
    lines.add("gs_call_end(&call);");
    lines.add("return outcome;");
    return lines;
  }

  /** Adds what comes before the call, and returns what follows it. */
  private List<String> addWork(List<String> lines) {
    lines.add("gs_work work = {0};");
    lines.addAll(code(Moment.WORK));
    Parameter last = function.last();
    if (CallTable.baseName(function).endsWith("_init")) {
      return List.of("gs_request_made(&work, " + last.name() + ", true, outcome);");
    }
    if (last.type().equals("MPI_Request")) {
      lines.add("gs_work_start(&work, call.start, false);");
      return List.of("gs_request_made(&work, " + last.name() + ", false, outcome);");
    }
    lines.add("gs_work_start(&work, call.start, true);");
    if (!last.type().equals("MPI_Status")) {
      return List.of("gs_work_finish(&work, true, NULL, outcome);");
    }
    lines.add("MPI_Status unasked = {0};");
    lines.add("if (%1$s == MPI_STATUS_IGNORE) %1$s = &unasked;".formatted(last.name()));
    return List.of("gs_work_finish(&work, true, " + last.name() + ", outcome);");
  }

  private List<String> code(Moment moment) {
    return steps.stream()
        .filter(step -> step.moment() == moment)
        .map(
            step ->
                PARAMETER
                    .matcher(step.code())
                    .replaceAll(
                        at -> function.parameters().get(Integer.parseInt(at.group(1)) - 1).name()))
        .toList();
  }
}
