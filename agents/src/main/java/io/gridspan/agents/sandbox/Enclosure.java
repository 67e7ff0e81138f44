package io.gridspan.agents.sandbox;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Where a job's processes run. */
public sealed interface Enclosure permits Bubblewrap, Unconfined {
  /** The folder's path for those processes. */
  Path place(Mount mount);

  /** Whether they find a file of the site at its own path. They cannot change it, if confined. */
  boolean shows(Path installed);

  /** What they inherit from the site. */
  Map<String, String> environment();

  /** The command that runs a script of sh inside. */
  List<String> command(List<Mount> mounts, Path script);
}
