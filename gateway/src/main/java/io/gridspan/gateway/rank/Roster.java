package io.gridspan.gateway.rank;

import io.gridspan.core.job.Outcome;
import io.gridspan.gateway.net.Timer;
import io.gridspan.gateway.wire.Endpoints;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Follows a site's processes from their start to their exit, and judges which ends are failures. A
 * rank and its keeper have a connection each, and are known together by their ticket.
 */
final class Roster {
  /** How long the news from one connection waits for better news from the other. */
  static final Duration GRACE = Duration.ofSeconds(1);

  /** Ctrl-C reaches the launcher too, whose reaction must not pass for the cause. */
  private static final Duration INTERRUPT_LEAD = Duration.ofMillis(200);

  private final Endpoints.Range site;
  private final IntUnaryOperator rankOfEndpoint;
  private final Timer timer;
  private final RankEvents events;
  private final Map<Long, Member> members = new HashMap<>();
  private final BitSet entered = new BitSet();
  private final List<Runnable> heldKeepers = new ArrayList<>();
  private int keepers;
  private int enteredCount;
  private int finalizedCount;
  private int exited;
  private Outcome outcome = Outcome.SUCCESS;
  private String skipped = "";
  private boolean failed;

  Roster(Endpoints.Range site, IntUnaryOperator rankOfEndpoint, Timer timer, RankEvents events) {
    this.site = site;
    this.rankOfEndpoint = rankOfEndpoint;
    this.timer = timer;
    this.events = events;
  }

  void onKeeperHello(RankMessage.Hello hello) {
    Member member = member(hello.ticket());
    if (member.rank < 0) {
      member.rank = hello.rank();
      member.host = hello.host();
    }
    keepers++;
    if (hello.size() > 0 && hello.size() != site.count()) {
      failWrongCount(Integer.toString(hello.size()));
    } else if (keepers > site.count()) {
      failWrongCount("at least " + keepers);
    }
  }

  void onRankEntering() {
    events.onRankEntered();
  }

  /** Returns whether the rank is one that the site is waiting for. */
  boolean acceptRank(RankMessage.Hello hello) {
    Member member = member(hello.ticket());
    if (hello.size() == 1 && site.count() > 1 && keepers > 1) {
      failSeparateWorlds();
    } else if (hello.size() != site.count() || hello.rank() < 0 || hello.rank() >= hello.size()) {
      if (hello.size() == 1 && site.count() > 1) {
        // One rank alone, or the first of several worlds: the number of keepers will tell.
        timer.after(GRACE, this::failSingleRank);
      } else {
        failWrongCount(Integer.toString(hello.size()));
      }
    } else if (member.entered || entered.get(hello.rank())) {
      member.rank = hello.rank();
      fail(1, name(member) + " called MPI_Init in a second process; run one MPI program per job");
    } else {
      member.rank = hello.rank();
      member.host = hello.host();
      member.entered = true;
      member.connected = true;
      entered.set(hello.rank());
      enteredCount++;
      return true;
    }
    return false;
  }

  /** Follows {@link #acceptRank}, once frames can be routed to the rank. */
  void onRankRouted() {
    events.onRankEntered();
    if (!failed && enteredCount == site.count()) {
      events.onRanksReady();
    }
  }

  void onAbort(long ticket, RankMessage.Abort abort) {
    String cause = abort.cause().isEmpty() ? "aborted with code " + abort.status() : abort.cause();
    // A code such as 256 must not turn into success.
    int status = abort.status() != 0 && (abort.status() & 0xFF) == 0 ? 1 : abort.status() & 0xFF;
    fail(status, name(member(ticket)) + ": " + cause);
  }

  void onBye(long ticket) {
    member(ticket).finalized = true;
    if (++finalizedCount == site.count()) {
      events.onRanksFinalized();
    }
  }

  void onRankClosed(long ticket) {
    Member member = member(ticket);
    member.connected = false;
    if (member.exit != null) {
      judge(member, member.exit);
    } else if (!member.finalized) {
      timer.after(
          GRACE, () -> fail(1, name(member) + " ended or lost its connection before MPI_Finalize"));
    }
  }

  /** The keeper exits, and its launcher learns of that, when {@code release} is run. */
  void onExit(long ticket, RankMessage.Exit exit, Runnable release) {
    Member member = member(ticket);
    member.exit = exit;
    member.release = release;
    if (member.connected && exit.signal() == 0) {
      // Its last words, an abort or a goodbye, may still be unread.
      timer.after(GRACE, () -> judge(member, exit));
    } else {
      judge(member, exit);
    }
  }

  void onKeeperClosed(long ticket) {
    Member member = member(ticket);
    if (member.exit == null) {
      failFromOutside(
          1,
          name(member) + " was lost: its keeper was killed, or its node is out of reach" + skipped);
    }
  }

  void onBrokenProtocol(long ticket, String problem) {
    fail(1, name(member(ticket)) + " broke off its talk with the gateway: " + problem);
  }

  void onLauncherExit(String launcher, int status) {
    if (exited == site.count()) {
      return;
    }
    if (status == 0 && exited == keepers) {
      failWrongCount(Integer.toString(keepers));
    } else {
      String when =
          keepers < site.count() ? "before all its ranks had started" : "before its ranks";
      failFromOutside(
          status == 0 ? 1 : status,
          "the launcher of site %s, %s, exited with status %d %s"
              .formatted(site.site(), launcher, status, when));
    }
  }

  /** Whether every rank has left MPI, so that it needs no other site any more. */
  boolean allFinalized() {
    return enteredCount == site.count()
        && members.values().stream().allMatch(member -> member.finalized);
  }

  boolean allKeepersCame() {
    return keepers >= site.count();
  }

  private void judge(Member member, RankMessage.Exit exit) {
    if (member.judged) {
      return;
    }
    member.judged = true;
    int status = exit.status() & 0xFF;
    String exitedWith = name(member) + " exited with status " + status;
    if (exit.signal() != 0) {
      failFromOutside(
          (128 + exit.signal()) & 0xFF,
          name(member) + " was killed by " + Signals.describe(exit.signal()) + skipped);
    } else if (!exit.cause().isEmpty()) {
      fail(Math.max(status, 1), name(member) + ": " + exit.cause());
    } else if (member.entered && !member.finalized) {
      fail(Math.max(status, 1), exitedWith + " without calling MPI_Finalize");
    } else if (!member.entered && status != 0) {
      fail(status, exitedWith + " before it had joined the job in MPI_Init");
    } else {
      if (!member.entered) {
        skipped = ", after " + name(member) + " had exited without calling MPI_Init";
        events.onRankSkipped(name(member));
      }
      leave(member, status == 0 ? Outcome.SUCCESS : new Outcome(status, exitedWith));
    }
  }

  private void leave(Member member, Outcome own) {
    if (!member.entered) {
      // Open MPI answers this exit by killing the others, which would hide the cause.
      heldKeepers.add(member.release);
      timer.after(GRACE.multipliedBy(2), member.release);
    } else if (own.status() == 0) {
      member.release.run();
    } else {
      // A launcher that saw this status would kill the ranks that are still at work.
      heldKeepers.add(member.release);
      outcome = outcome.status() == 0 ? own : outcome;
    }
    if (++exited == site.count() && !failed) {
      events.onRanksFinished(outcome);
      heldKeepers.forEach(Runnable::run);
    }
  }

  private void failSingleRank() {
    if (keepers > 1) {
      failSeparateWorlds();
    } else {
      failWrongCount("1");
    }
  }

  private void failSeparateWorlds() {
    fail(
        1,
        ("the launcher of site %s started separate worlds of 1 rank, not one of %d ranks; use the"
                + " launcher of the program's MPI, or give srun --mpi=pmi2 or --mpi=pmix")
            .formatted(site.site(), site.count()));
  }

  private void failWrongCount(String started) {
    fail(
        1,
        ("the launcher of site %s started the wrong number of ranks: %s, not %d; correct --site or"
                + " the launcher's arguments")
            .formatted(site.site(), started, site.count()));
  }

  private void fail(int status, String message) {
    if (!failed) {
      failed = true;
      events.onRankFailed(new Outcome(status, message));
    }
  }

  private void failFromOutside(int status, String message) {
    if (!failed) {
      failed = true;
      timer.after(INTERRUPT_LEAD, () -> events.onRankFailed(new Outcome(status, message)));
    }
  }

  private Member member(long ticket) {
    return members.computeIfAbsent(ticket, unused -> new Member());
  }

  private String name(Member member) {
    int endpoint = site.first() + member.rank;
    return (member.rank < 0 ? "a rank" : "rank " + rankOfEndpoint.applyAsInt(endpoint))
        + " at site "
        + site.site()
        + (member.host.isEmpty() ? "" : " (host " + member.host + ")");
  }

  private static final class Member {
    int rank = -1;
    String host = "";
    boolean entered;
    boolean connected;
    boolean finalized;
    boolean judged;
    RankMessage.@Nullable Exit exit;
    Runnable release = () -> {};
  }
}
