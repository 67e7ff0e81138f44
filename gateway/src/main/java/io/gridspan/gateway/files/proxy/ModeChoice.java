package io.gridspan.gateway.files.proxy;

import io.gridspan.core.job.IoMode;
import io.gridspan.gateway.files.wire.FileMessage;

/** What {@code auto} chooses for a file as it is opened. */
final class ModeChoice {
  /** A slow link carries this in a few round trips. */
  private static final long SMALL_BYTES = 1 << 20;

  private ModeChoice() {}

  static IoMode of(FileMessage opening, long size) {
    if (!opening.has(FileMessage.WRITES) && size <= SMALL_BYTES) {
      return IoMode.COPY;
    }
    return opening.has(FileMessage.REREADS) ? IoMode.COMPACT : IoMode.PROXY;
  }
}
