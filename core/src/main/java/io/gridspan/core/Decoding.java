package io.gridspan.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.StandardCharsets;

/** Turns a user's file into text. */
public final class Decoding {
  private Decoding() {}

  /** UTF-16 after its byte order mark, and else UTF-8. What is not valid becomes U+FFFD. */
  public static String text(byte[] bytes) {
    boolean wide = bytes.length > 1 && (bytes[0] & bytes[1] & 0xfe) == 0xfe;
    return new String(bytes, wide ? StandardCharsets.UTF_16 : UTF_8).replace("\uFEFF", "");
  }
}
