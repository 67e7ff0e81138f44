package io.gridspan.core.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.FileErrors;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Locale;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The secret that the sites of a job share: 32 random bytes, kept in a file as hex digits. */
public final class JobKey {
  private static final int BYTES = 32;
  private static final int MAX_FILE_BYTES = 4096;
  private static final String RELAY_PREFIX = "relay:";

  private final byte[] secret;

  private JobKey(byte[] secret) {
    this.secret = secret;
  }

  public static JobKey generate() {
    byte[] secret = new byte[BYTES];
    new SecureRandom().nextBytes(secret);
    return new JobKey(secret);
  }

  /** Reads a key file. The message of a failure never quotes the file's contents. */
  public static JobKey read(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return parse(new String(in.readNBytes(MAX_FILE_BYTES), UTF_8));
    } catch (IOException e) {
      throw new IOException("cannot read the key " + file + ": " + FileErrors.describe(e), e);
    } catch (IllegalArgumentException e) {
      throw new IOException(file + " " + e.getMessage(), e);
    }
  }

  /** Accepts what editors and mail do to a file: a byte order mark, CRLF and upper case. */
  static JobKey parse(String text) {
    String digits = text.replace("\uFEFF", "").strip().toLowerCase(Locale.ROOT);
    if (digits.startsWith(RELAY_PREFIX)) {
      throw new IllegalArgumentException(
          "is a relay's key; sites need the file whose name does not end in .relay");
    }
    if (digits.length() != 2 * BYTES || !digits.chars().allMatch(HexFormat::isHexDigit)) {
      throw new IllegalArgumentException(
          "is not a job key of 64 hex digits; make one with 'gridspan keygen FILE'");
    }
    return new JobKey(HexFormat.of().parseHex(digits));
  }

  /** The contents of the sites' key file. */
  public String siteFileText() {
    return HexFormat.of().formatHex(secret) + "\n";
  }

  /** The contents of a relay's key file, from which the job key cannot be recovered. */
  public String relayFileText() {
    return RELAY_PREFIX + HexFormat.of().formatHex(sign("relay admission", new byte[0])) + "\n";
  }

  /** HMAC-SHA-256 of the data. A signature for one purpose says nothing about any other. */
  public byte[] sign(String purpose, byte[] data) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(secret, "HmacSHA256"));
      mac.update(("gridspan " + purpose + "\0").getBytes(UTF_8));
      return mac.doFinal(data);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every Java has HMAC-SHA-256", e);
    }
  }
}
