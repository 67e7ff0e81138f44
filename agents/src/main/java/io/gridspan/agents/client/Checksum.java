package io.gridspan.agents.client;

import io.gridspan.core.Sha256;
import java.security.MessageDigest;

/** The SHA-256 of the bytes that have passed, and their number. */
final class Checksum {
  private final MessageDigest digest = Sha256.start();
  private long bytes;

  void add(byte[] buffer, int count) {
    digest.update(buffer, 0, count);
    bytes += count;
  }

  long bytes() {
    return bytes;
  }

  /** To be asked once, at the end. */
  boolean is(String hexDigits) {
    return Sha256.finish(digest).equalsIgnoreCase(hexDigits);
  }
}
