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
