package io.gridspan.core.predict.script;

import io.gridspan.core.predict.script.Ledger.End;
import io.gridspan.core.predict.script.Step.Kind;
import io.gridspan.core.predict.script.Step.Operation;
import io.gridspan.core.trace.spill.Pairs;
import io.gridspan.core.trace.spill.Sorter;
import java.io.IOException;
import java.util.List;

/** Joins the nth send between two ranks on a channel to the nth receive that was posted there. */
@SuppressWarnings("EnumOrdinal") // For scratch files, which only this process reads.
final class MessageMatcher {
  /** Open MPI's limit within a node, which is the least of the common ones. */
  private static final int EAGER_BYTES = 4096;

  private MessageMatcher() {}

  /** Returns how many messages there are. */
  static int match(Ledger ledger, List<String> recordedSites, Sorter steps, Traffic traffic)
      throws IOException {
    Pairs pairs = new Pairs(ledger.sends.sorted(), ledger.receives.sorted(), Ledger.MATCHING_WORDS);
    int messages = 0;
    while (pairs.next()) {
      if (!pairs.hasStart()) {
        ledger.doubt(Doubt.UNMATCHED_RECEIVE, 1);
        continue;
      }
      End send = End.read(pairs.start());
      boolean crossed = !recordedSites.get(send.from()).equals(recordedSites.get(send.to()));
      SendMode mode = SendMode.UNMATCHED;
      long ready = 0;
      if (pairs.hasEnd()) {
        Span receive = End.read(pairs.end()).span();
        mode = mode(send, receive.start().time(), crossed);
        if (mode == SendMode.RENDEZVOUS || mode == SendMode.SYNCHRONOUS) {
          ready = receive.start().time();
        }
        Operation in = new Operation(messages, send.from(), send.bytes(), mode.ordinal(), crossed);
        Step.write(steps, send.to(), Kind.POST, in, receive, send.span().start().time());
      } else {
        ledger.doubt(Doubt.UNMATCHED_SEND, 1);
      }
      Operation out = new Operation(messages++, send.to(), send.bytes(), mode.ordinal(), crossed);
      Step.write(steps, send.from(), Kind.SEND, out, send.span(), ready);
      traffic.add(send.from(), send.to(), 1, (double) send.bytes());
    }
    return messages;
  }

  /** A send that ended before its receive was posted has shown that it need not wait for that. */
  private static SendMode mode(End send, long posted, boolean crossed) {
    boolean mayHaveWaited = posted <= send.span().end().time();
    if (send.mode() == SendMode.STANDARD) {
      boolean waits = mayHaveWaited && !crossed && send.bytes() > EAGER_BYTES;
      return waits ? SendMode.RENDEZVOUS : SendMode.STANDARD;
    }
    return send.mode() == SendMode.SYNCHRONOUS && !mayHaveWaited ? SendMode.STANDARD : send.mode();
  }
}
