package io.gridspan.portal.analysis;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.files.Traces;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.traces.Scratch;
import io.gridspan.portal.traces.TraceContents;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import org.springframework.stereotype.Service;

/** Converts traces on disk, few at a time, so that neither memory nor the disk runs out. */
@Service
class Exports {
  private static final int MAX_CONVERTING = 2;
  private static final int MAX_UNDER_WAY = 12;
  private static final int MAX_PER_USER = 3;

  private final TraceContents contents;
  private final Scratch scratch;
  private final Admission admission = new Admission("exports", MAX_UNDER_WAY, MAX_PER_USER);
  private final Semaphore converting = new Semaphore(MAX_CONVERTING, true);

  Exports(TraceContents contents, Scratch scratch) {
    this.contents = contents;
    this.scratch = scratch;
  }

  /** Sends a file, or for OTF2 a folder, which is removed afterwards. */
  interface Delivery {
    void send(Path converted) throws IOException;
  }

  /** Nothing is delivered unless all has been converted, so a failure is a proper refusal. */
  void export(Caller caller, long id, Format format, Delivery delivery) throws IOException {
    admission.enter(caller.id());
    try (Scratch.Folder folder = scratch.folder()) {
      Path converted = folder.path().resolve("export");
      convert(caller, id, format, converted);
      delivery.send(converted);
    } finally {
      admission.leave(caller.id());
    }
  }

  private void convert(Caller caller, long id, Format format, Path out) throws IOException {
    converting.acquireUninterruptibly();
    try (TraceContents.Opened opened = contents.open(caller, id)) {
      Traces.convert(opened.trace(), format, out);
    } catch (BadTrace e) {
      throw Refusal.conflict("trace " + id + " cannot be exported: " + e.getMessage());
    } finally {
      converting.release();
    }
  }
}
