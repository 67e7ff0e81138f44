package io.gridspan.agents.host;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.gridspan.core.ProcessTrees;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Ends a part's processes, wherever in the process tree they have got to. */
public final class Processes {
  /** Holds the part's id in the environment of each of its processes. */
  public static final String PART_VARIABLE = "GRIDSPAN_PART";

  private static final int MAX_ROUNDS = 500;
  private static final int ROUND_MS = 10;

  private Processes() {}

  /**
   * Returns when the part has no process left on this node, or when some have defied it for 5 s.
   */
  public static void killAllOf(String part) throws InterruptedException {
    String mark = "\0" + PART_VARIABLE + "=" + part + "\0";
    for (int round = 0; round < MAX_ROUNDS; round++) {
      List<ProcessHandle> marked =
          ProcessHandle.allProcesses().filter(process -> isMarked(process, mark)).toList();
      if (marked.isEmpty()) {
        return;
      }
      marked.forEach(ProcessTrees::kill);
      Thread.sleep(ROUND_MS);
    }
  }

  private static boolean isMarked(ProcessHandle process, String mark) {
    try (InputStream in = new FileInputStream("/proc/" + process.pid() + "/environ")) {
      return ("\0" + new String(in.readAllBytes(), ISO_8859_1)).contains(mark);
    } catch (IOException goneOrNotOurs) {
      return false;
    }
  }
}
