package io.gridspan.agents.doctor;

import io.gridspan.agents.http.Json;
import io.gridspan.core.Version;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The findings, and which roles they concern. base.sh writes the same where Java is missing. */
public final class Report {
  private static final String INDENT = "\n" + " ".repeat(22);

  private final Set<Role> roles;
  private final List<Line> lines = new ArrayList<>();

  private record Line(Finding finding, List<Role> roles) {}

  record JsonCheck(String name, String status, String detail, String advice, List<String> roles) {}

  record JsonReport(String version, Map<String, Boolean> ready, List<JsonCheck> checks) {}

  Report(Set<Role> roles) {
    this.roles = roles;
  }

  void add(Finding finding, List<Role> concerned) {
    lines.add(new Line(finding, concerned));
  }

  public boolean isReady(Role role) {
    return names(role, Finding.Status.MISSING).isEmpty();
  }

  public String text() {
    List<String> text = new ArrayList<>();
    for (Line line : lines) {
      Finding found = line.finding();
      String said =
          found.detail() + (found.advice().isEmpty() ? "" : "\nTo mend: " + found.advice());
      text.add(
          "%-8s %-12s %s".formatted(found.status().id(), found.name(), said.replace("\n", INDENT)));
    }
    text.add("");
    for (Role role : roles) {
      text.add("%s (%s): %s".formatted(role.id(), role.meaning, verdict(role)));
    }
    return String.join("\n", text);
  }

  public String json() {
    Map<String, Boolean> ready = new LinkedHashMap<>();
    roles.forEach(role -> ready.put(role.id(), isReady(role)));
    List<JsonCheck> checks = new ArrayList<>();
    for (Line line : lines) {
      Finding found = line.finding();
      checks.add(
          new JsonCheck(
              found.name(),
              found.status().id(),
              found.detail(),
              found.advice(),
              line.roles().stream().map(Role::id).toList()));
    }
    return Json.write(new JsonReport(Version.current(), ready, checks));
  }

  private String verdict(Role role) {
    if (!isReady(role)) {
      return "NOT READY; see " + String.join(", ", names(role, Finding.Status.MISSING));
    }
    List<String> warnings = names(role, Finding.Status.WARNING);
    return warnings.isEmpty() ? "ready" : "ready, but see " + String.join(", ", warnings);
  }

  private List<String> names(Role role, Finding.Status status) {
    return lines.stream()
        .filter(line -> line.roles().contains(role) && line.finding().status() == status)
        .map(line -> line.finding().name())
        .toList();
  }
}
