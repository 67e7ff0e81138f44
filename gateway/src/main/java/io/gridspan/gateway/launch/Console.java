package io.gridspan.gateway.launch;

import java.io.FileDescriptor;
import java.io.FileOutputStream;

/** Where a job's output goes, and gridspan's own messages with it. */
public record Console(MergedOutput out, MergedOutput err) {
  /** The standard output and error of this process, unbuffered. */
  public static Console standard() {
    return new Console(
        new MergedOutput(new FileOutputStream(FileDescriptor.out)),
        new MergedOutput(new FileOutputStream(FileDescriptor.err)));
  }

  public void say(String message) {
    err.printLine("gridspan: " + message);
  }
}
