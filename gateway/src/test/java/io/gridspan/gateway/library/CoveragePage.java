package io.gridspan.gateway.library;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.gridspan.gateway.library.FunctionTable.Row;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes the function table as the last part of docs/coverage.md. */
final class CoveragePage {
  private static final String MARK = "<!-- Generated from functions.txt; see testing.md. -->\n";

  private CoveragePage() {}

  static String withTable(String page, FunctionTable table) {
    StringBuilder text = new StringBuilder(page.substring(0, page.indexOf(MARK)) + MARK);
    Map<String, List<Row>> topics =
        table.rows().stream().collect(groupingBy(Row::topic, LinkedHashMap::new, toList()));
    topics.forEach(
        (topic, rows) -> {
          text.append("\n### ").append(topic).append("\n\n| | Functions |\n| --- | --- |\n");
          rows.stream()
              .collect(groupingBy(row -> verdict(row) + row.reason(), LinkedHashMap::new, toList()))
              .forEach((unused, alike) -> text.append(line(verdict(alike.get(0)), alike)));
        });
    return text.toString();
  }

  private static String line(String verdict, List<Row> rows) {
    String names = rows.stream().map(row -> "`" + row.name() + "`").collect(joining(" "));
    String reason = rows.get(0).reason();
    return "| " + verdict + " | " + names + (reason.isEmpty() ? "" : ": " + reason) + " |\n";
  }

  private static String verdict(Row row) {
    return switch (row.across()) {
      case ENTRY, OWN, SIZED, SPAN, PLAN, PLANS, FILE, WINDOW, NATIVE -> "Across sites";
      case REFUSED -> "In one site";
      case NEVER -> "Refused";
    };
  }
}
