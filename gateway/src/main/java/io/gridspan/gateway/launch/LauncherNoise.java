package io.gridspan.gateway.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.regex.Pattern;

/**
 * Removes what launchers say about the ranks that gridspan has just killed, and keeps the ranks'
 * own last words. It sees only what is written after a job has failed.
 */
public final class LauncherNoise {
  /** Open MPI puts a notice between two rows of dashes, and Hydra between two of equals signs. */
  private static final Pattern FENCE = Pattern.compile("(-{50,}|={70,})\\R");

  private static final Pattern NOTICE =
      Pattern.compile(
          "Primary job +terminated normally|detected that one or more processes exited"
              + "|noticed that process rank|has exited due to process rank"
              + "|BAD TERMINATION OF ONE OF YOUR APPLICATION PROCESSES");
  private static final Pattern LINE =
      Pattern.compile(
          "YOUR APPLICATION TERMINATED WITH THE EXIT STRING|This typically refers to a problem with"
              + "|Please see the FAQ page for debugging|\\[(mpiexec|proxy:[\\d:]+)@"
              + "|srun: (error: .*: tasks? [\\d,-]+: (Exited|Killed|Terminated)|Terminating|Job step aborted|forcing job)"
              + "|Abort is (already )?in progress|\\S+: Forwarding signal 18 to job"
              // Ranks and keepers that were still starting when the job ended.
              + "|gridspan: (\\S+ cannot reach the gateway|cannot read the job file)");
  private static final int MAX_HELD_CHARS = 8 * 1024;

  private final StringBuilder line = new StringBuilder();
  private final StringBuilder block = new StringBuilder();
  private final StringBuilder kept = new StringBuilder();
  private boolean fenced;

  /** Returns the bytes that can be passed on so far. */
  public byte[] filter(byte[] bytes, int length) {
    for (int i = 0; i < length; i++) {
      line.append((char) (bytes[i] & 0xFF));
      if (bytes[i] == '\n' || line.length() >= MAX_HELD_CHARS) {
        onLine(line.toString());
        line.setLength(0);
      }
    }
    return takeKept();
  }

  /** Returns what was still held back. */
  public byte[] finish() {
    kept.append(block).append(line);
    return takeKept();
  }

  private void onLine(String text) {
    if (FENCE.matcher(text).matches()) {
      if (fenced && NOTICE.matcher(block).find()) {
        block.setLength(0);
        fenced = false;
        return;
      }
      // What came since the last fence was the program's, so this one may open a notice.
      keepBlock();
      fenced = true;
    } else if (LINE.matcher(text).lookingAt()) {
      return;
    } else if (!fenced && text.isBlank() && block.isEmpty()) {
      block.append(text); // Hydra's notice starts with an empty line.
      return;
    }
    block.append(text);
    if (!fenced || block.length() >= MAX_HELD_CHARS) {
      fenced = false;
      keepBlock();
    }
  }

  private void keepBlock() {
    if (fenced || !block.toString().equals("\n") || line.charAt(0) != '=') {
      kept.append(block);
      block.setLength(0);
    }
  }

  private byte[] takeKept() {
    byte[] bytes = kept.toString().getBytes(ISO_8859_1);
    kept.setLength(0);
    return bytes;
  }
}
