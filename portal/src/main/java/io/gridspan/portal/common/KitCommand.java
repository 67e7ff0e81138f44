package io.gridspan.portal.common;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Starts the gridspan command of the sites' kit on the portal's machine. */
public final class KitCommand {
  private KitCommand() {}

  /** The process has a session of its own, and inherits none of the portal's secrets. */
  public static ProcessBuilder of(Path kit, Path folder, List<String> arguments) {
    List<String> command = new ArrayList<>(List.of("setsid", kit.resolve("gridspan").toString()));
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    Map<String, String> environment = builder.environment();
    environment.keySet().removeIf(name -> name.matches("GRIDSPAN_(?!CACHE$|JAVA_OPTIONS$).*"));
    return builder.redirectErrorStream(true);
  }
}
