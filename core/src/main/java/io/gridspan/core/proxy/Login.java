package io.gridspan.core.proxy;

import static io.gridspan.core.Texts.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.Decoding;
import io.gridspan.core.FileErrors;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;

/** A user and password for a proxy. No message shows either. */
public record Login(String user, String password) {
  /** RFC 1929 has one byte for each length. */
  private static final int MAX_BYTES = 255;

  private static final int MAX_FILE_BYTES = 4096;

  public Login {
    require(!user.isEmpty() && !user.contains(":"), "the user must have a name, without a ':'");
    require(
        user.getBytes(UTF_8).length <= MAX_BYTES && password.getBytes(UTF_8).length <= MAX_BYTES,
        "the user and the password may have " + MAX_BYTES + " bytes each");
    require(
        (user + password).chars().noneMatch(Character::isISOControl),
        "the user and the password must be on one line, without control characters");
  }

  /** Parses what a URL has before its '@'. */
  static Login ofUrl(String text) {
    String[] parts = text.split(":", 2);
    return new Login(decode(parts[0]), parts.length == 2 ? decode(parts[1]) : "");
  }

  /** Reads one line, {@code USER:PASSWORD}, in which nothing is escaped. */
  static Login read(Path file) {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(MAX_FILE_BYTES);
    } catch (IOException e) {
      throw new IllegalArgumentException(FileErrors.describe(e), e);
    }
    String[] parts = Decoding.text(bytes).replaceAll("[\r\n]+$", "").split(":", 2);
    require(parts.length == 2, "the file must hold one line, USER:PASSWORD");
    return new Login(parts[0], parts[1]);
  }

  /** The value of the header Proxy-Authorization. */
  public String basic() {
    return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
  }

  @Override
  public String toString() {
    return "a login";
  }

  /** As for curl, a '+' stands for itself, and so does a '%' that starts no escape. */
  private static String decode(String text) {
    return URLDecoder.decode(
        text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }
}
