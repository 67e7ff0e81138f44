package io.gridspan.agents.client;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** The SHA-256 of the bytes that have passed, and their number. */
final class Checksum {
  private final MessageDigest digest;
  private long bytes;

  Checksum() {
    try {
      digest = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java has SHA-256", e);
    }
  }

  void add(byte[] buffer, int count) {
    digest.update(buffer, 0, count);
    bytes += count;
  }

  long bytes() {
    return bytes;
  }

  /** To be asked once, at the end. */
  boolean is(String hexDigits) {
    return HexFormat.of().formatHex(digest.digest()).equalsIgnoreCase(hexDigits);
  }
}
