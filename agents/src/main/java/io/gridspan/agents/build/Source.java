package io.gridspan.agents.build;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.job.Language;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What a source file says of its place in a build.
 *
 * @param defines its Fortran modules, and its submodules as MODULE:NAME
 * @param uses likewise
 * @param includes the names of files, without their folders
 */
record Source(
    String path, Language language, Set<String> defines, Set<String> uses, Set<String> includes) {
  private static final Pattern INCLUDE =
      Pattern.compile("(?im)^[ \\t]*+#?[ \\t]*+include[ \\t]*+[\"']([^\"'\\n]++)[\"']");
  private static final Pattern ONLY_CXX =
      Pattern.compile("std::|\\busing namespace\\b|#[ \\t]*+include[ \\t]*+<[a-z_]++>");
  private static final Pattern COMMENT = Pattern.compile("![^\\n]*+");
  private static final Pattern CONTINUATION = Pattern.compile("&[ \\t]*+\\n\\s*+&?");
  private static final Pattern MODULE = Pattern.compile("module\\s++(\\w++)");
  private static final Pattern SUBMODULE =
      Pattern.compile("submodule\\s*+\\(\\s*+(\\w++)\\s*+(?::\\s*+(\\w++)\\s*+)?\\)\\s*+(\\w++)");
  private static final Pattern USE =
      Pattern.compile("use(?:\\s*+(?:,\\s*+non_intrinsic\\s*+)?::\\s*+|\\s++)(\\w++)");

  /** The text has one character per byte. */
  static Source scan(String path, Language named, String text) {
    // On Unix .C means C++; from Windows it is a C file in upper case.
    boolean cxx = path.endsWith(".C") && ONLY_CXX.matcher(text).find();
    Source source =
        new Source(
            path, cxx ? Language.CXX : named, new HashSet<>(), new HashSet<>(), new HashSet<>());
    for (Matcher include = INCLUDE.matcher(text); include.find(); ) {
      source.includes.add(nameOf(new String(include.group(1).getBytes(ISO_8859_1), UTF_8)));
    }
    if (named == Language.FORTRAN) {
      String code = CONTINUATION.matcher(COMMENT.matcher(text).replaceAll("")).replaceAll("");
      for (String statement : code.toLowerCase(Locale.ROOT).split("[;\\n]", -1)) {
        source.onStatement(statement.strip());
      }
    }
    return source;
  }

  /**
   * The sources to compile, each after those whose modules it uses. A file that another includes is
   * left out. Modules that use each other stay in some order, and the compiler says what is wrong.
   */
  static List<Source> inOrder(List<Source> sources) {
    Set<String> included = new HashSet<>();
    for (Source source : sources) {
      source.includes.stream()
          .filter(name -> !name.equals(nameOf(source.path)))
          .forEach(included::add);
    }
    List<Source> waiting = new ArrayList<>(sources);
    waiting.removeIf(source -> included.contains(nameOf(source.path)));
    List<Source> ordered = new ArrayList<>();
    while (!waiting.isEmpty()) {
      Set<String> unbuilt = new HashSet<>();
      waiting.forEach(source -> unbuilt.addAll(source.defines));
      Map<Boolean, List<Source>> blocked =
          waiting.stream().collect(Collectors.partitioningBy(source -> source.needsAny(unbuilt)));
      List<Source> free = blocked.getOrDefault(false, List.of());
      ordered.addAll(free.isEmpty() ? waiting : free);
      waiting = free.isEmpty() ? List.of() : blocked.getOrDefault(true, List.of());
    }
    return ordered;
  }

  private boolean needsAny(Set<String> modules) {
    return uses.stream().anyMatch(module -> modules.contains(module) && !defines.contains(module));
  }

  private void onStatement(String statement) {
    Matcher module = MODULE.matcher(statement);
    Matcher submodule = SUBMODULE.matcher(statement);
    Matcher use = USE.matcher(statement);
    if (module.matches()) {
      defines.add(module.group(1));
    } else if (submodule.matches()) {
      defines.add(submodule.group(1) + ":" + submodule.group(3));
      uses.add(submodule.group(1) + (submodule.group(2) == null ? "" : ":" + submodule.group(2)));
    } else if (use.lookingAt()) {
      uses.add(use.group(1));
    }
  }

  private static String nameOf(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
