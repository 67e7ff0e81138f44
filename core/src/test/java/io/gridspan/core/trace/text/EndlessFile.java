package io.gridspan.core.trace.text;

import io.gridspan.core.trace.TraceFile;
import java.io.InputStream;

/** ASCII text that repeats without end. A reader that takes over 40 MiB of it fails the test. */
public record EndlessFile(String start, String repeated) implements TraceFile {
  @Override
  public String name() {
    return "t";
  }

  @Override
  public InputStream open() {
    return new InputStream() {
      private int at;

      @Override
      public int read() {
        if (at > 40 << 20) {
          throw new AssertionError("the reader has not given up");
        }
        int after = at++ - start.length();
        return after < 0 ? start.charAt(at - 1) : repeated.charAt(after % repeated.length());
      }

      @Override
      public int read(byte[] bytes, int from, int length) {
        for (int i = 0; i < length; i++) {
          bytes[from + i] = (byte) read();
        }
        return length;
      }
    };
  }
}
