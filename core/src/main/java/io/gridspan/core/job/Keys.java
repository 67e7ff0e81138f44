package io.gridspan.core.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.FileErrors;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.function.Function;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** What job keys and relay keys have in common: their files, and signing. */
final class Keys {
  static final int BYTES = 32;
  private static final int MAX_FILE_BYTES = 4096;

  private Keys() {}

  static <K> K read(Path file, Function<String, K> parser) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return parser.apply(new String(in.readNBytes(MAX_FILE_BYTES), UTF_8));
    } catch (IOException e) {
      throw new IOException("cannot read the key " + file + ": " + FileErrors.describe(e), e);
    } catch (IllegalArgumentException e) {
      throw new IOException(file + " " + e.getMessage(), e);
    }
  }

  /** Undoes what editors and mail do to a file: a byte order mark, CRLF and upper case. */
  static String normalize(String text) {
    return text.replace("\uFEFF", "").strip().toLowerCase(Locale.ROOT);
  }

  static boolean isKey(String digits) {
    return digits.length() == 2 * BYTES && digits.chars().allMatch(HexFormat::isHexDigit);
  }

  static byte[] sign(byte[] secret, String purpose, byte[] data) {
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
