package io.gridspan.portal.guests;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.Optional;

/** What a compiler says: its start and its end, where the first error and the verdict are. */
final class Transcript extends OutputStream {
  static final int HEAD_BYTES = 256 << 10;
  static final int TAIL_BYTES = 8 << 10;
  private static final int MAX_LINE_CHARS = 1000;

  private final ByteArrayOutputStream head = new ByteArrayOutputStream();
  private final byte[] tail = new byte[TAIL_BYTES];
  private long afterHead;

  @Override
  public synchronized void write(int value) {
    if (head.size() < HEAD_BYTES) {
      head.write(value);
    } else {
      tail[(int) (afterHead++ % TAIL_BYTES)] = (byte) value;
    }
  }

  synchronized byte[] bytes() {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    all.writeBytes(head.toByteArray());
    long skipped = Math.max(0, afterHead - TAIL_BYTES);
    if (skipped > 0) {
      all.writeBytes(("\ngridspan: " + skipped + " bytes are left out here\n").getBytes(UTF_8));
    }
    for (long at = skipped; at < afterHead; at++) {
      all.write(tail[(int) (at % TAIL_BYTES)]);
    }
    return all.toByteArray();
  }

  /** The last line that is not blank, fit for a job's detail. */
  Optional<String> closingLine() {
    return new String(bytes(), UTF_8)
        .lines()
        .map(line -> line.replaceAll("\\p{Cc}", " ").strip().replaceFirst("^gridspan: ", ""))
        .filter(line -> !line.isEmpty())
        .reduce((earlier, later) -> later)
        .map(line -> line.codePoints().limit(MAX_LINE_CHARS).toArray())
        .map(points -> new String(points, 0, points.length));
  }
}
