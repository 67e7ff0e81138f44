package io.gridspan.core.predict.script;

import io.gridspan.core.predict.script.Ledger.Call;
import io.gridspan.core.predict.script.Step.Kind;
import io.gridspan.core.predict.script.Step.Operation;
import io.gridspan.core.trace.otf2.Collective;
import io.gridspan.core.trace.spill.Cursor;
import io.gridspan.core.trace.spill.Records;
import io.gridspan.core.trace.spill.Sorter;
import io.gridspan.core.trace.spill.Spill;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Joins every rank's nth collective call on a communicator into one collective. */
@SuppressWarnings("EnumOrdinal") // For scratch files, which only this process reads.
final class CollectiveMatcher {
  private static final int MAX_COLLECTIVES = 10_000_000;

  /** The communicator, the call's number on it, and the rank's place. */
  private static final int KEY_WORDS = 3;

  private final Ledger ledger;
  private final List<String> recordedSites;
  private final Sorter steps;
  private final Traffic traffic;
  private final boolean countsEachPeer;
  private int collectives;

  /** The first collective on the present communicator, and the sums of all with as many ranks. */
  private List<Member> team = List.of();

  private long communicator = Long.MIN_VALUE;
  private long teamCalls;
  private double teamBytes;

  CollectiveMatcher(
      Ledger ledger,
      List<String> recordedSites,
      Sorter steps,
      Traffic traffic,
      boolean countsEachPeer) {
    this.ledger = ledger;
    this.recordedSites = recordedSites;
    this.steps = steps;
    this.traffic = traffic;
    this.countsEachPeer = countsEachPeer;
  }

  int count() {
    return collectives;
  }

  /** Returns each collective's members as a group: its number, their place, rank and bytes. */
  Records match(Spill spill) throws IOException {
    Sorter members = spill.groupingSorter(5);
    List<Call> calls = new ArrayList<>();
    long number = -1;
    for (Cursor record = numbered(spill).all(); record.next(); ) {
      if (record.get(0) != communicator || record.get(1) != number) {
        join(calls, members);
        calls.clear();
        number = record.get(1);
      }
      if (record.get(0) != communicator) {
        finishTeam();
        communicator = record.get(0);
      }
      Call call = Call.read(record, KEY_WORDS);
      if (call.root() != Collective.ROOT_IN_OWN_GROUP) {
        calls.add(call);
      }
    }
    join(calls, members);
    finishTeam();
    return members.sorted();
  }

  private Records numbered(Spill spill) throws IOException {
    Sorter numbered = spill.sorter(KEY_WORDS + Call.WORDS);
    Call previous = null;
    long number = 0;
    for (Cursor record = ledger.calls.sorted().all(); record.next(); ) {
      Call call = Call.read(record, 0);
      boolean goesOn =
          previous != null
              && previous.communicator() == call.communicator()
              && previous.rank() == call.rank();
      number = goesOn ? number + 1 : 0;
      call.write(numbered.put(call.communicator()).put(number).put(call.place()));
      previous = call;
    }
    return numbered.sorted();
  }

  private void join(List<Call> calls, Sorter out) throws IOException {
    if (calls.isEmpty() || (calls.size() == 1 && communicator >= 0)) {
      return;
    }
    Spread spread = Spread.of(calls.get(0).kind());
    boolean hasRoot = spread.isFromRoot() || spread.isToRoot();
    int root = hasRoot ? calls.get(0).root() : -1;
    long rootStart = lastStart(calls.stream().filter(call -> call.rank() == root).toList());
    if ((hasRoot && rootStart < 0) || !belongTogether(calls)) {
      ledger.doubt(Doubt.UNKNOWN_COLLECTIVE, calls.size());
      return;
    }
    if (collectives == MAX_COLLECTIVES) {
      throw ledger.tooMany("collectives", MAX_COLLECTIVES);
    }
    List<Member> members = Shares.of(calls, root, countsEachPeer);
    String site = recordedSites.get(calls.get(0).rank());
    boolean crossed = calls.stream().anyMatch(call -> !recordedSites.get(call.rank()).equals(site));
    long lastStart = lastStart(calls);
    long lastSoFar = 0;
    for (int place = 0; place < calls.size(); place++) {
      Call call = calls.get(place);
      Member member = members.get(place);
      lastSoFar = Math.max(lastSoFar, call.span().start().time());
      long ready = spread == Spread.SCAN ? lastSoFar : lastStart;
      if (spread.isFromRoot()) {
        ready = rootStart;
      } else if (spread.isToRoot() && call.rank() != root) {
        ready = 0;
      }
      long bytes = Math.max(member.gives(), member.takes());
      Operation operation = new Operation(collectives, root, bytes, spread.ordinal(), crossed);
      Step.write(steps, call.rank(), Kind.JOIN, operation, call.span(), ready);
      out.put(collectives).put(place).put(call.rank()).put(member.gives()).add(member.takes());
      teamBytes += (double) Math.min(member.gives(), member.takes());
    }
    collectives++;
    teamCalls++;
    team = members.size() > team.size() ? members : team;
  }

  /** Calls that are known by name alone count if all ranks of the job were in them at once. */
  private boolean belongTogether(List<Call> calls) {
    Call first = calls.get(0);
    if (first.communicator() >= 0) {
      return calls.stream()
          .allMatch(call -> call.kind() == first.kind() && call.root() == first.root());
    }
    long lastStart = lastStart(calls);
    return calls.size() == recordedSites.size()
        && calls.stream().allMatch(call -> call.span().end().time() >= lastStart);
  }

  private static long lastStart(List<Call> calls) {
    return calls.stream().mapToLong(call -> call.span().start().time()).max().orElse(-1);
  }

  /** No placement keeps the collectives of the whole job off the links. */
  private void finishTeam() {
    if (team.size() < recordedSites.size()) {
      traffic.addTeam(team.stream().mapToInt(Member::rank).toArray(), teamCalls, teamBytes);
    }
    team = List.of();
    teamCalls = 0;
    teamBytes = 0;
  }
}
