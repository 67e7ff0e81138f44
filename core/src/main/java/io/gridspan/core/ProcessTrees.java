package io.gridspan.core;

import java.util.List;

/** Kills processes with all that they have started. */
public final class ProcessTrees {
  private ProcessTrees() {}

  public static void kill(ProcessHandle root) {
    // Listed first, since a process whose parent has died is nobody's descendant. The id of one
    // that has ended may be another's by now.
    List<ProcessHandle> descendants = root.isAlive() ? root.descendants().toList() : List.of();
    root.destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }
}
