package io.gridspan.agents.slurm;

import io.gridspan.core.agent.Machine;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads sinfo's list of partitions. */
final class Partitions {
  /** The name, with a star on the default; processors allocated/idle/other/all; the time limit. */
  static final String FORMAT = "%P|%C|%l";

  private static final int MAX_PARTITIONS = 1000;
  private static final Pattern LINE =
      Pattern.compile(
          "([^|*\\p{Cc}]{1,200})(\\*?)\\|\\d+/(\\d{1,9})/\\d+/(\\d{1,9})\\|([!-~]{1,100})");

  private static final Pattern TIME =
      Pattern.compile("(?:(?:(\\d{1,5})-)?(\\d\\d?):)?(\\d\\d?):\\d\\d");

  private Partitions() {}

  /** The whole minutes of sinfo's [[DAYS-]HOURS:]MINUTES:SECONDS; empty for "infinite". */
  static OptionalInt minutes(String timeLimit) {
    Matcher time = TIME.matcher(timeLimit);
    return time.matches()
        ? OptionalInt.of((number(time, 1) * 24 + number(time, 2)) * 60 + number(time, 3))
        : OptionalInt.empty();
  }

  private static int number(Matcher match, int group) {
    return match.group(group) == null ? 0 : Integer.parseInt(match.group(group));
  }

  static List<Machine.Partition> parse(String listing) {
    return listing
        .lines()
        .map(line -> LINE.matcher(line.strip()))
        .filter(Matcher::matches)
        .map(
            line ->
                new Machine.Partition(
                    line.group(1),
                    !line.group(2).isEmpty(),
                    Integer.parseInt(line.group(4)),
                    Integer.parseInt(line.group(3)),
                    line.group(5)))
        .limit(MAX_PARTITIONS)
        .toList();
  }
}
