package io.gridspan.agents.probe;

import io.gridspan.agents.http.Json;
import io.gridspan.core.FileErrors;
import io.gridspan.core.probe.ProbeResult;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A probe's result as JSON. */
public final class ProbeFile {
  private ProbeFile() {}

  public static String json(ProbeResult result) {
    return Json.write(result) + "\n";
  }

  /** Before a probe, so that a wrong path does not cost its result. Changes no file. */
  public static void checkWritable(Path file) throws IOException {
    Path folder = file.toAbsolutePath().resolveSibling("");
    if (Files.isDirectory(file)) {
      throw cannotWrite(file, "it is a directory");
    }
    if (!Files.isDirectory(folder)) {
      throw cannotWrite(file, "there is no directory " + folder);
    }
    if (!Files.isWritable(Files.exists(file) ? file : folder)) {
      throw cannotWrite(file, "permission denied");
    }
  }

  public static void write(ProbeResult result, Path file) throws IOException {
    try {
      Files.writeString(file, json(result));
    } catch (IOException e) {
      throw cannotWrite(file, FileErrors.describe(e));
    }
  }

  private static IOException cannotWrite(Path file, String cause) {
    return new IOException("cannot write the probe to " + file + ": " + cause);
  }

  /** The message of a failure names the file and the cause. */
  public static ProbeResult read(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] json = in.readNBytes(ProbeResult.MAX_BYTES + 1);
      if (json.length > ProbeResult.MAX_BYTES) {
        throw new IOException("it is larger than " + (ProbeResult.MAX_BYTES >> 20) + " MiB");
      }
      return Json.read(json, ProbeResult.class);
    } catch (IOException e) {
      throw new IOException("cannot read the probe " + file + ": " + FileErrors.describe(e), e);
    }
  }
}
