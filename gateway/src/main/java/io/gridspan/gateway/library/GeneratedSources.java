package io.gridspan.gateway.library;

import static java.util.stream.Collectors.joining;

import io.gridspan.gateway.library.FunctionTable.Row;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The part of libgridspan that depends on which functions an MPI declares. It is generated at each
 * site so that a function gridspan has never heard of is refused rather than answered locally.
 */
final class GeneratedSources {
  private final FunctionTable table;
  private final MpiHeader header;
  private final List<EntryPoint> entryPoints;

  GeneratedSources(FunctionTable table, MpiHeader header) {
    this.table = table;
    this.header = header;
    this.entryPoints =
        header.functions().stream()
            .map(function -> new EntryPoint(function, table.rowOf(function), header))
            .filter(EntryPoint::isNeeded)
            .toList();
  }

  /** The files' texts, by path below the source root. */
  Map<String, String> files() {
    return Map.of(
        "generated/native_functions.h", nativeFunctions(),
        "generated/handwritten.h", handwritten(),
        "generated/entry_points.c", definitions());
  }

  /** One line for each function that is refused across sites: its name, a tab and the reason. */
  String refusals() {
    StringBuilder text = new StringBuilder();
    for (Prototype function : header.functions()) {
      Row row = table.rowOf(function);
      if (row.isRefused() && new EntryPoint(function, row, header).isNeeded()) {
        text.append(function.name() + "\t" + row.reason() + "\n");
      }
    }
    return text.toString();
  }

  /** The files of a portable rank's module, where the header is solo's. */
  Map<String, String> portableFiles() {
    StringBuilder solo = new StringBuilder();
    StringBuilder definitions = new StringBuilder("#include \"portable/entry_points.h\"\n");
    for (Prototype function : header.functions()) {
      solo.append("__typeof__(" + function.name() + ") solo_" + function.shortName() + ";\n");
      definitions.append('\n');
      definitions.append(
          new PortableEntryPoint(function, table.rowOf(function), header).definition());
    }
    return Map.of(
        "generated/native_functions.h", "#include \"solo/native_functions.h\"\n",
        "generated/solo_functions.h", solo.toString(),
        "generated/handwritten.h", handwritten(),
        "generated/entry_points.c", definitions.toString());
  }

  /** The same for the recorder. */
  Map<String, String> recorderFiles(CallTable calls) {
    String wrappers =
        header.functions().stream()
            .filter(RecordedCall::isNeeded)
            .map(function -> new RecordedCall(function, calls, header).definition())
            .collect(joining("\n", "#include \"record/wrappers.h\"\n\n", ""));
    return Map.of(
        "generated/native_functions.h", nativeFunctions(), "generated/wrappers.c", wrappers);
  }

  /** One line per function for an X macro: the member's name, the function, and its symbol. */
  private String nativeFunctions() {
    StringBuilder text = new StringBuilder();
    for (Prototype function : header.functions()) {
      String symbol = (header.hasProfilingName(function) ? "P" : "") + function.name();
      text.append("GS_NATIVE(" + function.shortName() + ", " + symbol + ")\n");
    }
    return text.toString();
  }

  private String handwritten() {
    Stream<String> present =
        entryPoints.stream().map(entry -> "#define GS_HAS_" + entry.shortName());
    return Stream.concat(present, entryPoints.stream().flatMap(EntryPoint::handwrittenDeclarations))
        .collect(joining("\n", "", "\n"));
  }

  private String definitions() {
    return entryPoints.stream()
        .map(EntryPoint::definition)
        .collect(joining("\n", "#include \"api/entry_points.h\"\n\n", ""));
  }
}
