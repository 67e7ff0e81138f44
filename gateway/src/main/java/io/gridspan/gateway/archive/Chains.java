package io.gridspan.gateway.archive;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;

/**
 * Many growing streams in one file, for one thread at a time. Each is a chain of pieces, and a
 * piece is linked in only when it is whole, so the file is readable whenever its writer dies.
 *
 * <pre>
 * file:  u32 magic | u32 chains | per chain, u64 where its first piece is, or 0 | pieces
 * piece: u64 where the next is, or 0 | u32 length | bytes
 * </pre>
 */
final class Chains implements Closeable {
  private static final int MAGIC = 0x47535231;
  private static final int HEADER_BYTES = 8;
  private static final int PIECE_HEADER_BYTES = 12;

  /** Unlike a channel, it survives its thread's interruption. */
  private final RandomAccessFile file;

  /** Per chain, where its next piece is to be linked in. Empty in a file that is only read. */
  private long[] links = {};

  private int count;
  private long size;

  /** Creates the file if need be, but leaves it as it is. */
  Chains(Path path) throws IOException {
    file = new RandomAccessFile(path.toFile(), "rw");
    size = file.length();
  }

  /** False if another process has the file. Where there are no locks, nobody does. */
  boolean lock() {
    try {
      return file.getChannel().tryLock() != null;
    } catch (OverlappingFileLockException heldByThisProcess) {
      return false;
    } catch (IOException noLocksHere) {
      return true;
    }
  }

  void startWriting(int chains) throws IOException {
    count = chains;
    links = new long[chains];
    for (int chain = 0; chain < chains; chain++) {
      links[chain] = firstLink(chain);
    }
    size = firstLink(chains);
    write(0, ByteBuffer.allocate((int) size).putInt(MAGIC).putInt(chains));
  }

  void startReading() throws IOException {
    ByteBuffer header = read(0, (int) Math.min(size, HEADER_BYTES));
    count = header.remaining() == HEADER_BYTES && header.getInt() == MAGIC ? header.getInt() : 0;
    if (count <= 0 || firstLink(count) > size) {
      throw new IOException("it is not a file of records, or not of this version's");
    }
  }

  int count() {
    return count;
  }

  long size() {
    return size;
  }

  void append(int chain, byte[] bytes, int length) throws IOException {
    ByteBuffer piece = ByteBuffer.allocate(PIECE_HEADER_BYTES + length);
    write(size, piece.putLong(0).putInt(length).put(bytes, 0, length));
    write(links[chain], ByteBuffer.allocate(Long.BYTES).putLong(size));
    links[chain] = size;
    size += piece.capacity();
  }

  /** The pieces of a chain that lie within the file's first bytes. It has no buffer. */
  InputStream open(int chain, long within) {
    return new Chain(firstLink(chain), Math.min(within, size));
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private static long firstLink(int chain) {
    return HEADER_BYTES + (long) Long.BYTES * chain;
  }

  @SuppressWarnings("ByteBufferBackingArray") // All are from allocate.
  private void write(long at, ByteBuffer bytes) throws IOException {
    file.seek(at);
    file.write(bytes.array());
  }

  private ByteBuffer read(long at, int length) throws IOException {
    byte[] bytes = new byte[length];
    file.seek(at);
    file.readFully(bytes);
    return ByteBuffer.wrap(bytes);
  }

  private final class Chain extends InputStream {
    private final long end;
    private long position;
    private long next = -1;
    private int left;

    Chain(long firstLink, long end) {
      this.position = firstLink;
      this.end = end;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int most) throws IOException {
      while (left == 0) {
        if (!enterNextPiece()) {
          return -1;
        }
      }
      int length = Math.min(most, left);
      file.seek(position);
      file.readFully(into, offset, length);
      position += length;
      left -= length;
      return length;
    }

    private boolean enterNextPiece() throws IOException {
      if (next < 0) {
        next = Chains.this.read(position, Long.BYTES).getLong();
      }
      if (next < position || next > end - PIECE_HEADER_BYTES) {
        return false;
      }
      ByteBuffer header = Chains.this.read(next, PIECE_HEADER_BYTES);
      int length = header.getInt(Long.BYTES);
      if (length < 0 || length > end - next - PIECE_HEADER_BYTES) {
        return false;
      }
      position = next + PIECE_HEADER_BYTES;
      next = Math.max(0, header.getLong(0));
      left = length;
      return true;
    }
  }
}
