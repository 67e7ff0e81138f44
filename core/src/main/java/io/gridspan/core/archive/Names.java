package io.gridspan.core.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;

/** File names in archives that do not say how they are encoded. */
final class Names {
  private Names() {}

  static String decode(byte[] name, Charset legacy) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(name)).toString();
    } catch (CharacterCodingException e) {
      return new String(name, legacy);
    }
  }
}
