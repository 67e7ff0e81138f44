package io.gridspan.core.predict.script;

import io.gridspan.core.predict.script.Ledger.Call;
import io.gridspan.core.trace.otf2.Collective;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * What each member of a collective gives and takes. gridspan and EZTrace record the length of a
 * rank's buffer; Score-P counts it again for each rank that gets it.
 */
final class Shares {
  private Shares() {}

  static List<Member> of(List<Call> calls, int root, boolean countsEachPeer) {
    Collective kind = calls.get(0).kind();
    int size = calls.size();
    long sent = most(calls, root, Call::sent);
    long received = most(calls, root, Call::received);
    double allSent = calls.stream().mapToDouble(Call::sent).sum();
    double allReceived = calls.stream().mapToDouble(Call::received).sum();
    return calls.stream()
        .map(
            call ->
                switch (Spread.of(kind)) {
                  case BROADCAST -> whole(call, received);
                  case REDUCE -> whole(call, sent);
                  case ALLREDUCE -> whole(call, countsEachPeer ? perPeer(sent, size) : sent);
                  case SCAN -> {
                    int peers = kind == Collective.EXSCAN ? size - 1 : size;
                    yield whole(call, countsEachPeer ? sent / peers : sent);
                  }
                  case ALLGATHER ->
                      new Member(call.rank(), part(received, call.sent(), allSent), received);
                  case REDUCE_SCATTER ->
                      new Member(call.rank(), sent, part(sent, call.received(), allReceived));
                  case ALLTOALL, GATHER, SCATTER ->
                      new Member(call.rank(), call.sent(), call.received());
                })
        .toList();
  }

  private static Member whole(Call call, long bytes) {
    return new Member(call.rank(), bytes, bytes);
  }

  private static long most(List<Call> calls, int root, ToLongFunction<Call> bytes) {
    return calls.stream().filter(call -> call.rank() != root).mapToLong(bytes).max().orElse(0);
  }

  private static long part(long whole, long weight, double weights) {
    return weights == 0 ? 0 : Math.round(whole * (weight / weights));
  }

  /** In place, a rank does not count itself. */
  private static long perPeer(long bytes, int size) {
    return bytes / (bytes % size != 0 ? size - 1 : size);
  }
}
