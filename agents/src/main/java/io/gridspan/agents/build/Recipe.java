package io.gridspan.agents.build;

import io.gridspan.agents.host.Script;
import io.gridspan.gateway.launch.LaunchException;
import java.io.IOException;

/** One way from a job's files to its program. */
public sealed interface Recipe permits SourceRecipe, MakeRecipe {
  /** Adds the build's commands to a script that runs in the job's folder. */
  void addTo(Script script) throws LaunchException, IOException;

  /** After the script has succeeded: the program, as a shell in the job's folder would name it. */
  String program() throws LaunchException, IOException;
}
