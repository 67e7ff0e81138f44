package io.gridspan.core.job;

import static io.gridspan.core.Texts.require;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The links that a user sends through the relay, each as {@code A,B}, or {@code all}. */
public final class SitePairs {
  public static final int MAX_ENTRIES = Sites.MAX_SITES * (Sites.MAX_SITES - 1) / 2;

  private SitePairs() {}

  /** Returns what {@link RelayRoute#chosen} holds. */
  public static Set<Set<String>> parse(List<String> entries, List<String> sites) {
    Set<Set<String>> pairs = new HashSet<>();
    for (String entry : Set.copyOf(entries)) {
      if (entry.strip().equals("all")) {
        for (int i = 0; i < sites.size(); i++) {
          for (String earlier : sites.subList(0, i)) {
            pairs.add(Set.of(earlier, sites.get(i)));
          }
        }
      } else {
        pairs.add(pair(entry, sites));
      }
    }
    return Set.copyOf(pairs);
  }

  private static Set<String> pair(String entry, List<String> sites) {
    List<String> ends = List.of(entry.strip().split("\\s*,\\s*", -1));
    require(
        ends.size() == 2 && !ends.get(0).equals(ends.get(1)),
        "a link through the relay is two different sites, as in a,b, or all; not '" + entry + "'");
    for (String end : ends) {
      require(
          sites.contains(end),
          "the link %s cannot go through the relay, since the job has no site '%s'"
              .formatted(entry, end));
    }
    return Set.copyOf(ends);
  }
}
