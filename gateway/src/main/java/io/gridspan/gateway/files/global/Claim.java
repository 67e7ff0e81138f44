package io.gridspan.gateway.files.global;

import io.gridspan.gateway.files.wire.FileMessage;
import io.gridspan.gateway.wire.ProtocolException;
import java.util.function.Consumer;

/**
 * An application's {@code GET}. One that wants the whole file is the only one of one.
 *
 * @param site that of its first rank
 * @param token in the name of the mark that lies beside its copy while it asks
 */
record Claim(
    int site,
    String name,
    String token,
    int application,
    int applications,
    int ranks,
    int elementBytes,
    Consumer<FileMessage> reply) {
  private static final int MAX_APPLICATIONS = 4096;
  private static final int MAX_RANKS = 1 << 24;
  private static final int MAX_ELEMENT_BYTES = 1 << 24;

  static Claim of(int site, FileMessage request, Consumer<FileMessage> reply) {
    if (!request.word(1).matches("[0-9a-f]{16}")) {
      throw new ProtocolException("a request for a global file without a token");
    }
    int applications = number(request.word(3), 1, MAX_APPLICATIONS);
    return new Claim(
        site,
        request.word(0),
        request.word(1),
        number(request.word(2), 0, applications - 1),
        applications,
        number(request.word(4), 1, MAX_RANKS),
        number(request.word(5), 1, MAX_ELEMENT_BYTES),
        reply);
  }

  private static int number(String word, int least, int most) {
    int number = word.matches("[0-9]{1,9}") ? Integer.parseInt(word) : -1;
    if (number < least || number > most) {
      throw new ProtocolException(
          "a request for a global file with a number outside " + least + " to " + most);
    }
    return number;
  }
}
