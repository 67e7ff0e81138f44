package io.gridspan.gateway.files.global;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.gridspan.gateway.files.wire.PackedIo;
import io.gridspan.gateway.files.wire.Runs;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.UUID;

/** The changes of one release until all have come, in a file that has no name. */
final class Journal implements AutoCloseable {
  interface Reader {
    void onPiece(long position, byte[] data) throws IOException;
  }

  private static final int HEADER_BYTES = Long.BYTES + Integer.BYTES;

  private final FileChannel file;
  private long size;

  /** It lies beside the published file, since a temporary folder may be far smaller. */
  Journal(Path published) throws IOException {
    Path path = published.resolveSibling(".gridspan-journal-" + UUID.randomUUID());
    file = FileChannel.open(path, CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE);
  }

  void add(Runs runs, byte[] data) throws IOException {
    ByteBuffer entries = ByteBuffer.allocate((int) runs.pieces() * HEADER_BYTES + data.length);
    int at = 0;
    for (Runs.Cursor piece = runs.cursor(); piece.hasMore(); piece.skip(piece.length())) {
      int length = (int) piece.length();
      entries.putLong(piece.offset()).putInt(length).put(data, at, length);
      at += length;
    }
    PackedIo.write(file, size, entries.array(), 0, entries.capacity());
    size += entries.capacity();
  }

  void replay(Reader reader) throws IOException {
    var in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(file), 1 << 16));
    for (long at = 0; at < size; ) {
      long position = in.readLong();
      byte[] data = new byte[in.readInt()];
      in.readFully(data);
      reader.onPiece(position, data);
      at += HEADER_BYTES + data.length;
    }
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException nothingToKeep) {
      // It has been replayed or given up.
    }
  }
}
