package io.gridspan.core.trace;

import java.util.BitSet;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A set of ranks that is not empty, written like {@code 0-3,8}. */
public final class Ranks {
  private static final Pattern RANGE = Pattern.compile("([0-9]{1,9})(?:[-–]([0-9]{1,9}))?");

  private final BitSet members;

  private Ranks(BitSet members) {
    this.members = members;
  }

  public static Ranks parse(String text) {
    BitSet members = new BitSet();
    for (String part : text.strip().replaceAll(" ?([-–]) ?", "$1").split("[,\\s]+", -1)) {
      Matcher range = RANGE.matcher(part);
      if (!range.matches()) {
        throw new IllegalArgumentException(
            "'" + part + "' is no rank or range of ranks; write them like 0-3,8");
      }
      int first = Integer.parseInt(range.group(1));
      int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
      if (last < first) {
        throw new IllegalArgumentException("the ranks " + part + " end before they start");
      }
      if (last >= Limits.TIMELINES) {
        throw new IllegalArgumentException(
            "there is no rank " + last + "; the highest possible is " + (Limits.TIMELINES - 1));
      }
      members.set(first, last + 1);
    }
    return new Ranks(members);
  }

  public static Ranks of(BitSet members) {
    if (members.isEmpty()) {
      throw new IllegalArgumentException("no rank is selected");
    }
    return new Ranks((BitSet) members.clone());
  }

  public boolean contains(int rank) {
    return rank >= 0 && members.get(rank);
  }

  public int count() {
    return members.cardinality();
  }

  public int highest() {
    return members.length() - 1;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Ranks ranks && members.equals(ranks.members);
  }

  @Override
  public int hashCode() {
    return members.hashCode();
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(",");
    int first = members.nextSetBit(0);
    while (first >= 0) {
      int end = members.nextClearBit(first);
      text.add(end == first + 1 ? Integer.toString(first) : first + "-" + (end - 1));
      first = members.nextSetBit(end);
    }
    return text.toString();
  }
}
