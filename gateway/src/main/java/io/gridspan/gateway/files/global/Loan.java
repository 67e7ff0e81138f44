package io.gridspan.gateway.files.global;

import io.gridspan.gateway.files.wire.Fault;
import io.gridspan.gateway.files.wire.FileTally;
import io.gridspan.gateway.files.wire.Runs;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What a publisher keeps from an application's get until its release. */
final class Loan {
  final Claim claim;
  final Path path;
  final Version base;
  final Stripes stripes;
  final FileTally.Entry tally;
  private final boolean isWritable;
  private @Nullable Journal changes;

  Loan(Claim claim, Path path, boolean isWritable, Stripes stripes, FileTally.Entry tally)
      throws IOException {
    this.claim = claim;
    this.path = path;
    this.isWritable = isWritable;
    this.stripes = stripes;
    this.tally = tally;
    base = new Version(path);
  }

  long shareBytes() {
    return stripes.shareOf(base.size);
  }

  byte[] read(Runs runs) throws IOException {
    if (runs.pieces() != 1 || runs.cursor().offset() + runs.bytes() > shareBytes()) {
      throw new Fault(Fault.BAD_FILE, "a read must be one piece of the share");
    }
    byte[] data = base.read(stripes, runs.cursor().offset(), (int) runs.bytes());
    if (runs.cursor().offset() + runs.bytes() == shareBytes()) {
      // The last piece vouches for all, so that no copy is half old and half new.
      base.requireUnwritten(path);
    }
    return data;
  }

  Journal changes() throws IOException {
    if (!isWritable) {
      throw new Fault(Fault.READ_ONLY, "it is published for reading only");
    }
    if (changes == null) {
      changes = new Journal(path);
    }
    return changes;
  }

  /** The caller closes them. A release that is tried again starts anew. */
  Journal takeChanges() throws IOException {
    Journal taken = changes();
    changes = null;
    return taken;
  }

  void dropChanges() {
    if (changes != null) {
      changes.close();
      changes = null;
    }
  }
}
