package io.gridspan.core;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Names a process so that a later one can find it again, and never mistakes another for it.
 *
 * @param birth the boot and the clock tick at which it started, since process ids are used again
 */
public record ProcessId(long pid, String birth) {
  /** Counted from the field after the command's name in /proc/PID/stat. */
  private static final int START_TIME_FIELD = 19;

  /** Empty if there is no such process, or if it has ended and only awaits its parent. */
  public static Optional<ProcessId> of(long pid) {
    try {
      String stat = Files.readString(Path.of("/proc/" + pid + "/stat"), ISO_8859_1);
      String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
      if (fields[0].equals("Z") || fields[0].equals("X")) {
        return Optional.empty();
      }
      String boot = Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
      return Optional.of(new ProcessId(pid, boot + "/" + fields[START_TIME_FIELD]));
    } catch (IOException gone) {
      return Optional.empty();
    }
  }

  /** The inverse of {@link #toString}; empty for any other text. */
  public static Optional<ProcessId> parse(String text) {
    String[] words = text.strip().split(" ", -1);
    return words.length == 2 && words[0].matches("[0-9]{1,18}")
        ? Optional.of(new ProcessId(Long.parseLong(words[0]), words[1]))
        : Optional.empty();
  }

  public boolean isAlive() {
    return of(pid).equals(Optional.of(this));
  }

  public Optional<ProcessHandle> handle() {
    return ProcessHandle.of(pid).filter(process -> isAlive());
  }

  @Override
  public String toString() {
    return pid + " " + birth;
  }
}
