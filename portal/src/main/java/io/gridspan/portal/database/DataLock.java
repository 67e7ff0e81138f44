package io.gridspan.portal.database;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Whoever holds this may start the PostgreSQL of a data folder, and change that folder. */
public final class DataLock implements Closeable {
  public static final String FILE = "lock";

  private final FileChannel file;

  private DataLock(FileChannel file) {
    this.file = file;
  }

  public static DataLock take(Path data) throws IOException {
    // A portal that was killed a moment ago may still be going.
    for (int attempt = 0; attempt <= 20; attempt++) {
      Optional<DataLock> lock = ifFree(data);
      if (lock.isPresent()) {
        return lock.get();
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
    }
    throw new IOException(
        "another portal is using " + data + ", or a backup or restore is; stop it, or give --data");
  }

  static Optional<DataLock> ifFree(Path data) throws IOException {
    FileChannel file =
        FileChannel.open(data.resolve(FILE), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (file.tryLock() == null) {
      file.close();
      return Optional.empty();
    }
    return Optional.of(new DataLock(file));
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
