package io.gridspan.agents.client;

import io.gridspan.core.FileErrors;
import java.io.IOException;
import java.nio.file.Path;

/** Trouble with a file on this machine. Unchecked, so that it is never taken for the network's. */
public final class LocalFailure extends RuntimeException {
  LocalFailure(String message) {
    super(message);
  }

  LocalFailure(String action, Path file, IOException cause) {
    super("cannot " + action + " " + file + ": " + FileErrors.describe(cause), cause);
  }
}
