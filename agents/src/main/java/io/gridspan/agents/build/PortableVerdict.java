package io.gridspan.agents.build;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes one plain line of what the compiler and the linker said against a job's sources. */
final class PortableVerdict {
  private static final int MAX_NAMES = 12;
  private static final String FENCE = "#ifndef GRIDSPAN_PORTABLE can fence ";

  /** In the words of clang 14, of later ones, and of the linker. */
  private static final Pattern UNKNOWN =
      Pattern.compile(
          "(?m)error: (?:implicit declaration of function|implicitly declaring library function"
              + "|call to undeclared (?:library )?function|use of undeclared identifier"
              + "|unknown type name) '(\\w+)'|^wasm-ld\\S*: error: .*undefined symbol: (\\w+)");

  private static final Pattern HEADER = Pattern.compile("fatal error: '([^'\\n]+)' file not found");
  private static final Pattern MISMATCH = Pattern.compile("function signature mismatch: (\\w+)");
  private static final Pattern TWICE = Pattern.compile("error: duplicate symbol: (\\w+)");

  /** What sites have and portable ranks lack. Any other name may just be a slip. */
  private static final Pattern OF_SITES =
      Pattern.compile(
          "(P?MPIX?|omp|pthread|PTHREAD|thrd|mtx|cnd|sem|shm|sched|posix_spawn)_\\w+"
              + "|v?fork|exec[lv]p?e?|system|p(open|close)|wait(pid)?|pipe|kill|alarm|dup2?"
              + "|socket|connect|bind|listen|accept|[gs]etsockopt|getaddrinfo|gethostbyname"
              + "|(sig)?(setjmp|longjmp|jmp_buf)|sigaction|dl(open|sym|close)|tmpfile|mkstemp");

  private PortableVerdict() {}

  /**
   * @param otherLanguage the job's language that was not compiled, or empty
   */
  static String of(String messages, String otherLanguage) {
    List<String> unknown = names(UNKNOWN, messages).toList();
    List<String> ofSites = unknown.stream().filter(OF_SITES.asMatchPredicate()).toList();
    List<String> headers = names(HEADER, messages).map(name -> "the header " + name).toList();
    List<String> mismatched = names(MISMATCH, messages).toList();
    List<String> twice = names(TWICE, messages).toList();
    if (!ofSites.isEmpty() || !headers.isEmpty()) {
      return cannotUse(Stream.concat(ofSites.stream(), headers.stream()).toList());
    }
    if (unknown.contains("main")) {
      return noMain(otherLanguage);
    }
    if (!unknown.isEmpty()) {
      return "portable ranks have no %s; declare and define it in C, or %sit off"
          .formatted(listed(unknown), FENCE);
    }
    if (!twice.isEmpty()) {
      return "portable ranks get all C files as one program, which defines %s twice; %sone off"
          .formatted(listed(twice), FENCE);
    }
    if (mismatched.contains("main")) {
      return "portable ranks need int main(void) or int main(int argc, char **argv)";
    }
    if (!mismatched.isEmpty()) {
      return "portable ranks cannot call %s, since its declaration differs from its definition"
          .formatted(listed(mismatched));
    }
    return "the sources do not compile for portable ranks; " + FENCE + "off what only sites need";
  }

  static String cannotUse(List<String> names) {
    return "portable ranks cannot use " + listed(names) + "; " + FENCE + "it off";
  }

  static String noMain(String otherLanguage) {
    return otherLanguage.isEmpty()
        ? "portable ranks need a C file with a main function, and the job has none"
        : "portable ranks cannot use %s, and no C file has a main; write one, in which %soff the calls into %1$s"
            .formatted(otherLanguage, FENCE);
  }

  private static Stream<String> names(Pattern pattern, String messages) {
    return pattern
        .matcher(messages)
        .results()
        .map(found -> found.group(found.group(1) == null ? 2 : 1))
        .map(name -> name.startsWith("__main_") || name.equals("__original_main") ? "main" : name)
        .distinct();
  }

  private static String listed(List<String> names) {
    String shown = String.join(", ", names.subList(0, Math.min(names.size(), MAX_NAMES)));
    return names.size() > MAX_NAMES
        ? shown + " and " + (names.size() - MAX_NAMES) + " more"
        : shown;
  }
}
