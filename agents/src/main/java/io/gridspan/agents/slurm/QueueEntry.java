package io.gridspan.agents.slurm;

import java.util.List;
import java.util.Locale;

/**
 * One line of squeue.
 *
 * @param state in Slurm's own words, which are kept for the user
 */
public record QueueEntry(String id, String state, String reason, String name) {
  /** The name comes last, since it may hold anything. */
  static final String FORMAT = "%i|%T|%r|%j";

  /** What a state means for a part. */
  public enum Meaning {
    /** Waiting, running, suspended, being cleaned up, or a state that is not known here. */
    ALIVE,
    COMPLETED,
    FAILED,
    CANCELLED,
    TIMED_OUT,
    OUT_OF_MEMORY,
    /** By a failed node, by preemption, or by a deadline. */
    EVICTED
  }

  /** Skips whatever is no job's line, such as a cluster's name or a site's banner. */
  static List<QueueEntry> parse(String listing) {
    return listing
        .lines()
        .map(line -> line.split("\\|", 4))
        .filter(fields -> fields.length == 4 && fields[0].strip().matches("[0-9]\\S{0,60}"))
        .map(
            fields ->
                new QueueEntry(
                    fields[0].strip(), fields[1].strip(), fields[2].strip(), fields[3].strip()))
        .toList();
  }

  /** Goes by the first word, as in "CANCELLED by 123" or "CANCELLED+". */
  public Meaning meaning() {
    return switch (state.toUpperCase(Locale.ROOT).replaceFirst("[^A-Z_].*", "")) {
      case "COMPLETED" -> Meaning.COMPLETED;
      case "FAILED", "SPECIAL_EXIT" -> Meaning.FAILED;
      case "CANCELLED" -> Meaning.CANCELLED;
      case "TIMEOUT" -> Meaning.TIMED_OUT;
      case "OUT_OF_MEMORY" -> Meaning.OUT_OF_MEMORY;
      case "NODE_FAIL", "BOOT_FAIL", "PREEMPTED", "DEADLINE" -> Meaning.EVICTED;
      default -> Meaning.ALIVE;
    };
  }

  /** As in "PENDING (Resources)". */
  public String describe() {
    return reason.isEmpty() || reason.equals("None") ? state : state + " (" + reason + ")";
  }
}
