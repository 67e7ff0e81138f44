package io.gridspan.core.job;

import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;

/** The secret that the sites of a job share: 32 random bytes, kept in a file as hex digits. */
public final class JobKey {
  private final byte[] secret;

  private JobKey(byte[] secret) {
    this.secret = secret;
  }

  public static JobKey generate() {
    byte[] secret = new byte[Keys.BYTES];
    new SecureRandom().nextBytes(secret);
    return new JobKey(secret);
  }

  /** Reads a key file. The message of a failure never quotes the file's contents. */
  public static JobKey read(Path file) throws IOException {
    return Keys.read(file, JobKey::parse);
  }

  /** The inverse of {@link #siteFileText}. */
  public static JobKey parse(String text) {
    String digits = Keys.normalize(text);
    if (digits.startsWith(RelayKey.PREFIX)) {
      throw new IllegalArgumentException(
          "is a relay's key; sites need the file whose name does not end in .relay");
    }
    if (!Keys.isKey(digits)) {
      throw new IllegalArgumentException(
          "is not a job key of 64 hex digits; make one with 'gridspan keygen FILE'");
    }
    return new JobKey(HexFormat.of().parseHex(digits));
  }

  /** The contents of the sites' key file. */
  public String siteFileText() {
    return HexFormat.of().formatHex(secret) + "\n";
  }

  /** The job key cannot be recovered from it. */
  public RelayKey relayKey() {
    return new RelayKey(sign("relay admission", new byte[0]));
  }

  /** The contents of a relay's key file. */
  public String relayFileText() {
    return relayKey().fileText();
  }

  /** HMAC-SHA-256 of the data. A signature for one purpose says nothing about any other. */
  public byte[] sign(String purpose, byte[] data) {
    return Keys.sign(secret, purpose, data);
  }
}
