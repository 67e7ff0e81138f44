package io.gridspan.core.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;

/** What a relay holds. It admits sites, and opens none of their traffic. */
public final class RelayKey {
  static final String PREFIX = "relay:";

  private final byte[] secret;

  RelayKey(byte[] secret) {
    this.secret = secret.clone();
  }

  /** Reads a key file. The message of a failure never quotes the file's contents. */
  public static RelayKey read(Path file) throws IOException {
    return Keys.read(file, RelayKey::parse);
  }

  static RelayKey parse(String text) {
    String line = Keys.normalize(text);
    if (Keys.isKey(line)) {
      throw new IllegalArgumentException(
          "is a job key, which a relay must not hold; give it the file whose name ends in .relay");
    }
    if (!line.startsWith(PREFIX) || !Keys.isKey(line.substring(PREFIX.length()))) {
      throw new IllegalArgumentException(
          "is not a relay's key; 'gridspan keygen FILE' writes one to FILE.relay");
    }
    return new RelayKey(HexFormat.of().parseHex(line.substring(PREFIX.length())));
  }

  public String fileText() {
    return PREFIX + HexFormat.of().formatHex(secret) + "\n";
  }

  /** Admits its holder to one room, so that jobs which share a relay cannot disturb each other. */
  public RelayTicket ticket(String room) {
    return new RelayTicket(
        room, HexFormat.of().formatHex(Keys.sign(secret, "relay room", room.getBytes(UTF_8))));
  }
}
