package io.gridspan.agents.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.job.OutputKind;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.EnumMap;
import java.util.Map;

/** A part's output streams, appended to their files up to a limit on all together. */
public final class Spool implements AutoCloseable {
  private final PartFolder folder;
  private final byte[] notice;
  private final Map<OutputKind, FileOutputStream> files = new EnumMap<>(OutputKind.class);
  private long roomBytes;
  private boolean full;

  /** The notice about dropped output counts towards the limit. */
  public Spool(PartFolder folder, long maxBytes) {
    this.folder = folder;
    notice =
        ("\ngridspan: the output has reached its limit of "
                + maxBytes
                + " bytes, and the rest is dropped; write large results to files\n")
            .getBytes(UTF_8);
    roomBytes = Math.max(0, maxBytes - notice.length);
  }

  /** An unbuffered stream that may be used on any thread. */
  public OutputStream stream(OutputKind kind) {
    return new OutputStream() {
      @Override
      public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        append(kind, bytes, offset, length);
      }
    };
  }

  /** Puts the output on the disk for good, and drops whatever comes later. */
  @Override
  public synchronized void close() throws IOException {
    full = true;
    for (FileOutputStream file : files.values()) {
      try (file) {
        file.getFD().sync();
      }
    }
    files.clear();
  }

  private synchronized void append(OutputKind kind, byte[] bytes, int offset, int length)
      throws IOException {
    if (full) {
      return;
    }
    int taken = (int) Math.min(length, roomBytes);
    file(kind).write(bytes, offset, taken);
    roomBytes -= taken;
    if (taken < length) {
      full = true;
      file(OutputKind.STDERR).write(notice);
    }
  }

  private FileOutputStream file(OutputKind kind) throws IOException {
    FileOutputStream file = files.get(kind);
    if (file == null) {
      file = new FileOutputStream(folder.output(kind).toFile(), true);
      files.put(kind, file);
    }
    return file;
  }
}
