package io.gridspan.agents.build;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A job's compiler flags, which were written for its sites. Those that say what the source means,
 * or how hard to optimise it, are kept.
 */
record PortableFlags(List<String> kept, List<String> ignored) {
  private static final Pattern TAKES_A_WORD =
      Pattern.compile("-([DUILlox]|include|isystem|iquote|Xlinker|Xpreprocessor|Xclang|mllvm)");

  /** An absolute folder holds a site's headers, which are for another processor. */
  private static final Pattern KEPT =
      Pattern.compile(
          "(?s)-[DU].+|-(I|include|isystem|iquote)[^/].*|-O([0-3sgz]|fast)?|-w|-ansi"
              + "|-std=(c|gnu)(89|90|99|11|17|18|2x)|-ffp-contract=(on|off|fast)"
              + "|-f(no-)?(fast-math|math-errno|finite-math-only|unsafe-math-optimizations|wrapv"
              + "|strict-aliasing|unroll-loops|(un)?signed-char|gnu89-inline|builtin)");

  /** Leaving these out changes nothing that a user would want to hear of. */
  private static final Pattern IMMATERIAL =
      Pattern.compile("-(lm|lrt|g\\w*|W[\\w=-]*|pedantic|pipe)");

  static PortableFlags of(List<String> flags) {
    PortableFlags sorted = new PortableFlags(new ArrayList<>(), new ArrayList<>());
    for (Iterator<String> rest = flags.iterator(); rest.hasNext(); ) {
      String flag = rest.next().replaceFirst("^(-std=(c|gnu))23$", "$12x");
      List<String> words =
          TAKES_A_WORD.matcher(flag).matches() && rest.hasNext()
              ? List.of(flag, rest.next())
              : List.of(flag);
      // Joined, a value is never read as an option or as a file of options.
      String joined = String.join("", words);
      if (KEPT.matcher(joined).matches()) {
        sorted.kept.add(joined);
      } else if (!IMMATERIAL.matcher(joined).matches()) {
        sorted.ignored.addAll(words);
      }
    }
    return sorted;
  }
}
