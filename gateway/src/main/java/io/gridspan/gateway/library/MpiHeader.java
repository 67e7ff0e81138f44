package io.gridspan.gateway.library;

import io.gridspan.gateway.library.Prototype.Parameter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The functions of one MPI, read from its preprocessed {@code mpi.h}. */
final class MpiHeader {
  private static final Pattern FUNCTION =
      Pattern.compile("\\b(int|double|MPI_\\w+)\\s+(P?)(MPIX?_\\w+)\\s*\\(([^()]*)\\)");
  private static final Pattern WORD = Pattern.compile("[A-Za-z_]\\w*");
  private static final Set<String> QUALIFIERS = Set.of("const", "volatile", "struct", "restrict");
  private static final Set<String> TYPE_WORDS = Set.of("int", "long", "short", "char", "double");

  private final Map<String, Prototype> functions = new TreeMap<>();
  private final Set<String> profiled = new HashSet<>();

  MpiHeader(String preprocessed) {
    Matcher match = FUNCTION.matcher(preprocessed);
    while (match.find()) {
      String name = match.group(3);
      if (!match.group(2).isEmpty()) {
        profiled.add(name);
      } else if (!isTypedef(preprocessed, match.start())) {
        functions.put(name, new Prototype(match.group(1), name, parameters(match.group(4))));
      }
    }
  }

  /** All functions, by name. */
  Collection<Prototype> functions() {
    return functions.values();
  }

  /** Whether the function also has a name that starts with P; some extensions do not. */
  boolean hasProfilingName(Prototype function) {
    return profiled.contains(function.name());
  }

  private static boolean isTypedef(String text, int position) {
    return text.substring(text.lastIndexOf(';', position) + 1, position).contains("typedef");
  }

  private static List<Parameter> parameters(String list) {
    List<Parameter> parameters = new ArrayList<>();
    for (String written : list.split(",", -1)) {
      String declaration = written.strip().replaceAll("\\s+", " ");
      if (!declaration.isEmpty() && !declaration.equals("void") && !declaration.equals("...")) {
        parameters.add(parameter(declaration, parameters.size()));
      }
    }
    return List.copyOf(parameters);
  }

  private static Parameter parameter(String declaration, int position) {
    int bracket = declaration.indexOf('[');
    String head = bracket < 0 ? declaration : declaration.substring(0, bracket);
    List<String> words =
        WORD.matcher(head)
            .results()
            .map(word -> word.group())
            .filter(word -> !QUALIFIERS.contains(word))
            .toList();
    String last = words.get(words.size() - 1);
    if (words.size() > 1 && !TYPE_WORDS.contains(last)) {
      return new Parameter(declaration, words.get(0), last);
    }
    String name = "argument" + position;
    return new Parameter(
        head.strip() + " " + name + declaration.substring(head.length()), words.get(0), name);
  }
}
