package io.gridspan.core.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.Texts;
import java.util.ArrayList;
import java.util.List;

/** The name of a file inside a job's folder, which can lead nowhere else. */
public final class JobPath {
  public static final int MAX_BYTES = 1024;
  private static final int MAX_NAME_BYTES = 255;

  private JobPath() {}

  /** Returns the path without empty and "." steps, or says why it is refused. */
  public static String normalize(String path) {
    return normalize(path, "the job's folder");
  }

  /** The same for another folder, which messages call by that name. */
  public static String normalize(String path, String folder) {
    Texts.any(path, "a file's path", MAX_BYTES);
    String shown = "the path '" + path.replaceAll("\\p{Cc}", "?") + "'";
    Texts.require(
        path.chars().noneMatch(Character::isISOControl), shown + " holds a control character");
    Texts.require(
        path.getBytes(UTF_8).length <= MAX_BYTES, shown + " is over " + MAX_BYTES + " bytes long");
    Texts.require(!path.startsWith("/"), shown + " leads out of " + folder);
    // Whoever unpacks the results may take a backslash for a separator.
    for (String step : path.split("[/\\\\]", -1)) {
      Texts.require(!step.equals(".."), shown + " leads out of " + folder);
    }
    List<String> steps = new ArrayList<>();
    for (String step : path.split("/", -1)) {
      Texts.require(
          step.getBytes(UTF_8).length <= MAX_NAME_BYTES,
          shown + " holds a name of over " + MAX_NAME_BYTES + " bytes");
      if (!step.isEmpty() && !step.equals(".")) {
        steps.add(step);
      }
    }
    Texts.require(!steps.isEmpty(), shown + " names no file");
    return String.join("/", steps);
  }
}
