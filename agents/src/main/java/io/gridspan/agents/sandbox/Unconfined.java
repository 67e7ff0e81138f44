package io.gridspan.agents.sandbox;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A job that can do all that the agent's account can. */
public record Unconfined(Map<String, String> environment) implements Enclosure {
  @Override
  public Path place(Mount mount) {
    return mount.outside();
  }

  @Override
  public boolean shows(Path installed) {
    return true;
  }

  @Override
  public List<String> command(List<Mount> mounts, Path script) {
    return List.of("/bin/sh", script.toString());
  }
}
