package io.gridspan.portal.analysis;

import io.gridspan.core.predict.Prediction;
import io.gridspan.core.predict.Predictor;
import io.gridspan.core.trace.BadTrace;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.traces.TraceContents;
import java.io.IOException;
import java.util.concurrent.Semaphore;
import org.springframework.stereotype.Service;

/** Replays traces one at a time, so that neither memory nor the disk runs out. */
@Service
class Predictions {
  private static final int MAX_OPERATIONS = 10_000_000;
  private static final int MAX_UNDER_WAY = 8;
  private static final int MAX_PER_USER = 2;

  private final TraceContents contents;
  private final Admission admission = new Admission("predictions", MAX_UNDER_WAY, MAX_PER_USER);
  private final Semaphore replaying = new Semaphore(1, true);

  Predictions(TraceContents contents) {
    this.contents = contents;
  }

  Prediction predict(Caller caller, long id, Predictor predictor) throws IOException {
    admission.enter(caller.id());
    replaying.acquireUninterruptibly();
    try (TraceContents.Opened opened = contents.open(caller, id)) {
      return predictor.predict(
          opened.trace(), "trace " + id, opened.scratch().path(), MAX_OPERATIONS);
    } catch (BadTrace e) {
      throw Refusal.conflict(String.valueOf(e.getMessage()));
    } finally {
      replaying.release();
      admission.leave(caller.id());
    }
  }
}
