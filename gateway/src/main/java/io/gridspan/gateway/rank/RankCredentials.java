package io.gridspan.gateway.rank;

import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;

/** What a site's gateway and its processes know each other by. Only the token is secret. */
public final class RankCredentials {
  static final int ID_BYTES = 16;
  static final int TOKEN_BYTES = 32;

  private final byte[] id = new byte[ID_BYTES];
  private final byte[] token = new byte[TOKEN_BYTES];

  public RankCredentials() {
    SecureRandom random = new SecureRandom();
    random.nextBytes(id);
    random.nextBytes(token);
  }

  public String idInHex() {
    return HexFormat.of().formatHex(id);
  }

  public String tokenInHex() {
    return HexFormat.of().formatHex(token);
  }

  byte[] id() {
    return id.clone();
  }

  boolean isToken(byte[] offered) {
    return MessageDigest.isEqual(token, offered);
  }
}
