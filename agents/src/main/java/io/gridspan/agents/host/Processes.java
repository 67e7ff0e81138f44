package io.gridspan.agents.host;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Ends a part's processes, wherever in the process tree they have got to. */
public final class Processes {
  /** Holds the part's id in the environment of each of its processes. */
  public static final String PART_VARIABLE = "GRIDSPAN_PART";

  private static final int MAX_ROUNDS = 500;
  private static final int ROUND_MS = 10;

  private Processes() {}

  public static void killTree(ProcessHandle root) {
    List<ProcessHandle> descendants = root.descendants().toList();
    root.destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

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
      marked.forEach(Processes::killTree);
      Thread.sleep(ROUND_MS);
    }
  }

  /** Removes a folder that a job has filled, however deep or protected. Follows no link. */
  public static void removeTree(Path folder) throws IOException, InterruptedException {
    String script =
        "rm -rf -- \"$1\" 2>/dev/null || { chmod -R u+rwX -- \"$1\"; rm -rf -- \"$1\"; }";
    Finished removal =
        Finished.run(
            List.of("/bin/sh", "-c", script, "sh", folder.toAbsolutePath().toString()),
            System.getenv(),
            Duration.ofHours(1));
    if (removal.status() != 0) {
      throw new IOException("cannot remove " + folder + ": " + removal.complaint());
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
