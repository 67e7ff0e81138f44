package io.gridspan.gateway.library;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What the recorder does in each MPI function. {@code record/calls.txt} explains the words. */
final class CallTable {
  static final String PATH = "record/calls.txt";

  enum Moment {
    POLLS,
    WORK,
    BEFORE,
    AFTER,
    SUCCESS
  }

  record Step(Moment moment, String code) {}

  private final Map<String, List<Step>> rows = new HashMap<>();

  CallTable(String text) {
    List<Step> steps = new ArrayList<>();
    for (String line : text.lines().filter(line -> !line.matches("#.*|\\s*")).toList()) {
      if (line.startsWith(" ")) {
        String[] words = line.strip().split("\\s+", 2);
        Moment moment = Moment.valueOf(words[0].toUpperCase(Locale.ROOT));
        steps.add(new Step(moment, words.length > 1 ? words[1] : ""));
        continue;
      }
      steps = new ArrayList<>();
      for (String name : line.split("\\s+", -1)) {
        if (rows.put(name, steps) != null) {
          throw new IllegalArgumentException(PATH + " lists " + name + " twice");
        }
      }
    }
  }

  /** The name without its prefix, and without the suffix of large counts. */
  static String baseName(Prototype function) {
    return function.name().replaceFirst("^MPIX?_", "").replaceFirst("_c$", "");
  }

  List<Step> stepsOf(Prototype function) {
    String name = baseName(function);
    String plain =
        name.matches("I[a-z].*")
            ? Character.toUpperCase(name.charAt(1)) + name.substring(2)
            : name.replaceFirst("_init$", "");
    return rows.getOrDefault(name, rows.getOrDefault(plain, List.of()));
  }
}
