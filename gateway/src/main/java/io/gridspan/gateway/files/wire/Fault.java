package io.gridspan.gateway.files.wire;

import io.gridspan.core.FileErrors;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** Why a request failed. A rank turns each kind into an MPI error class. */
public final class Fault extends IOException {
  public static final int NO_SUCH_FILE = 1;
  public static final int ACCESS = 2;
  public static final int FILE_EXISTS = 3;
  public static final int NO_SPACE = 4;
  public static final int QUOTA = 5;
  public static final int READ_ONLY = 6;
  public static final int BAD_FILE = 7;
  public static final int IO = 8;
  public static final int NOT_SERVED = 9;
  public static final int BAD_HINT = 10;
  public static final int NOT_SAME = 11;
  public static final int CONFLICT = 12;

  private final int kind;

  public Fault(int kind, String message) {
    super(message);
    this.kind = kind;
  }

  public int kind() {
    return kind;
  }

  /** Names the file, and keeps the cause. */
  public static Fault about(String file, IOException error) {
    return error instanceof Fault fault
        ? new Fault(fault.kind, file + ": " + fault.getMessage())
        : new Fault(kindOf(error), file + ": " + FileErrors.describe(error));
  }

  /** Java gives most errors as the C library's words alone, and the gateway's locale is C. */
  private static int kindOf(IOException error) {
    if (error instanceof NoSuchFileException) {
      return NO_SUCH_FILE;
    } else if (error instanceof AccessDeniedException) {
      return ACCESS;
    } else if (error instanceof FileAlreadyExistsException) {
      return FILE_EXISTS;
    } else if (error instanceof NotDirectoryException) {
      return BAD_FILE;
    }
    return switch (FileErrors.describe(error)) {
      case "No space left on device" -> NO_SPACE;
      case "Disk quota exceeded", "File too large" -> QUOTA;
      case "Read-only file system" -> READ_ONLY;
      case "Operation not permitted", "Permission denied" -> ACCESS;
      case "File name too long", "Not a directory", "Is a directory" -> BAD_FILE;
      default -> IO;
    };
  }
}
