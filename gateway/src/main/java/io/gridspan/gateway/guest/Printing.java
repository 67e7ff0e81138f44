package io.gridspan.gateway.guest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** Passes what guests print to the job's log: in whole lines, harmless, and within limits. */
final class Printing {
  static final int BURST_BYTES = 1 << 20;
  private static final int BYTES_PER_SECOND = 64 * 1024;
  private static final long JOB_BYTES = 64 << 20;
  private static final int MAX_LINE_BYTES = 64 * 1024;
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");

  private final GuestLog log;
  private long jobBytes;

  Printing(GuestLog log) {
    this.log = log;
  }

  /** One guest's two streams. */
  final class Printer {
    private final String who;
    private final List<ByteArrayOutputStream> lines =
        List.of(new ByteArrayOutputStream(), new ByteArrayOutputStream());
    private long roomBytes = BURST_BYTES;
    private boolean warned;

    Printer(String who) {
      this.who = who;
    }

    void onTime(Duration passed) {
      roomBytes = Math.min(BURST_BYTES, roomBytes + BYTES_PER_SECOND * passed.toMillis() / 1000);
    }

    void print(boolean toErrors, ByteBuf buffer, int index, int size) {
      if (size > roomBytes || jobBytes + size > JOB_BYTES) {
        if (!warned) {
          log.say(
              who
                  + " prints too much, and some is dropped: a portable rank has 1 MiB and then 64"
                  + " KiB a second, and all together have 64 MiB");
        }
        warned = true;
        return;
      }
      roomBytes -= size;
      jobBytes += size;
      ByteArrayOutputStream line = lines.get(toErrors ? 1 : 0);
      int whole = buffer.indexOf(index + size, index, (byte) '\n') + 1;
      int split = Math.max(whole, index);
      line.writeBytes(copy(buffer, index, split));
      if (whole > 0 || line.size() > MAX_LINE_BYTES) {
        pass(toErrors);
      }
      line.writeBytes(copy(buffer, split, index + size));
    }

    /** Ends the lines that are unfinished. */
    void close() {
      pass(false);
      pass(true);
    }

    private void pass(boolean toErrors) {
      ByteArrayOutputStream line = lines.get(toErrors ? 1 : 0);
      if (line.size() > 0) {
        String text = CONTROL.matcher(line.toString(UTF_8).replace("\r\n", "\n")).replaceAll("?");
        log.print(toErrors, text.endsWith("\n") ? text : text + "\n");
        line.reset();
      }
    }
  }

  private static byte[] copy(ByteBuf buffer, int from, int to) {
    byte[] bytes = new byte[to - from];
    buffer.getBytes(from, bytes);
    return bytes;
  }
}
