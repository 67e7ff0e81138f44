package io.gridspan.portal.common;

import io.gridspan.core.Sha256;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Random secrets, and the digests by which they are stored. */
public final class Secrets {
  private static final SecureRandom RANDOM = new SecureRandom();

  private Secrets() {}

  /** The prefix tells a person, or a scanner for leaked secrets, what this one opens. */
  public static String generate(String prefix) {
    byte[] bytes = new byte[24];
    RANDOM.nextBytes(bytes);
    return prefix + HexFormat.of().formatHex(bytes);
  }

  /** Not for passwords, which can be guessed. */
  public static String hash(String text) {
    return Sha256.of(text);
  }
}
