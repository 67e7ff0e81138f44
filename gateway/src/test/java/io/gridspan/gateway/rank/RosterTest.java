package io.gridspan.gateway.rank;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.job.Outcome;
import io.gridspan.gateway.testing.FakeTimer;
import io.gridspan.gateway.wire.Endpoints;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RosterTest implements RankEvents {
  private final FakeTimer timer = new FakeTimer();
  private final Roster roster =
      new Roster(new Endpoints.Range("b", 10, 2, 0), endpoint -> endpoint, timer, this);
  private final List<String> events = new ArrayList<>();
  private final List<Integer> released = new ArrayList<>();

  @Override
  public void onRankEntered() {}

  @Override
  public void onRanksReady() {
    events.add("ready");
  }

  @Override
  public void onRankSkipped(String rank) {
    events.add("skipped: " + rank);
  }

  @Override
  public void onRanksFinished(Outcome outcome) {
    events.add("finished " + outcome.status());
  }

  @Override
  public void onRankFailed(Outcome outcome) {
    events.add("failed " + outcome.status() + ": " + outcome.message());
  }

  private void keeper(int rank, int size) {
    roster.onKeeperHello(new RankMessage.Hello(true, rank, size, 1, rank, ""));
  }

  private void init(long ticket, int rank, int size) {
    if (roster.acceptRank(new RankMessage.Hello(false, rank, size, 1, ticket, ""))) {
      roster.onRankRouted();
    }
  }

  private void startBoth() {
    for (int rank = 0; rank < 2; rank++) {
      keeper(rank, 2);
      init(rank, rank, 2);
    }
    assertThat(events).containsExactly("ready");
    events.clear();
  }

  private void exit(int rank, int status, int signal) {
    roster.onExit(rank, new RankMessage.Exit(status, signal, ""), () -> released.add(rank));
  }

  private void finalizeAndExit(int rank, int status) {
    roster.onBye(rank);
    roster.onRankClosed(rank);
    exit(rank, status, 0);
  }

  private void assertOnlyEvent(String... parts) {
    timer.pass(Duration.ofMinutes(1));
    assertThat(events).singleElement().asString().contains(parts);
  }

  @Test
  void aStatusAfterFinalizeIsKeptFromTheLauncherUntilAllHaveExited() {
    startBoth();
    finalizeAndExit(0, 3);
    assertThat(released).isEmpty();
    finalizeAndExit(1, 0);
    assertThat(released).containsExactly(1, 0);
    assertOnlyEvent("finished 3");
  }

  @Test
  void aClosedConnectionWaitsForTheKeepersBetterCause() {
    startBoth();
    roster.onRankClosed(1);
    exit(1, 139, 11);
    assertOnlyEvent("failed 139: rank 11 at site b was killed by signal 11 (SIGSEGV)");
  }

  @Test
  void aClosedConnectionFailsTheJobIfNoCauseFollows() {
    startBoth();
    roster.onRankClosed(1);
    assertOnlyEvent("failed 1: rank 11", "before MPI_Finalize");
  }

  @Test
  void anExitThatOvertakesTheGoodbyeIsNoFailure() {
    startBoth();
    finalizeAndExit(0, 0);
    exit(1, 0, 0);
    roster.onBye(1);
    roster.onRankClosed(1);
    assertOnlyEvent("finished 0");
  }

  @Test
  void exitingWithoutFinalizeFailsEvenWithStatusZero() {
    startBoth();
    roster.onRankClosed(0);
    exit(0, 0, 0);
    assertOnlyEvent("failed 1: rank 10", "without calling MPI_Finalize");
  }

  @ParameterizedTest
  @CsvSource({"7,7", "0,0", "-1,255", "256,1"})
  void anAbortCodeBecomesTheStatus(int code, int status) {
    startBoth();
    roster.onAbort(1, new RankMessage.Abort(code, "called MPI_Abort"));
    exit(1, 9, 9);
    assertOnlyEvent("failed " + status + ": rank 11 at site b", "called MPI_Abort");
  }

  @Test
  void aLostKeeperFailsTheJob() {
    startBoth();
    roster.onKeeperClosed(0);
    assertOnlyEvent("failed 1: rank 10 at site b was lost");
  }

  @Test
  void reportsRanksThatNeverCallInit() {
    keeper(0, 2);
    keeper(1, 2);
    exit(1, 0, 0);
    exit(0, 0, 0);
    assertThat(events)
        .containsExactly("skipped: rank 11 at site b", "skipped: rank 10 at site b", "finished 0");
  }

  @Test
  void noticesTooManyRanks() {
    keeper(0, 3);
    assertOnlyEvent("wrong number of ranks: 3, not 2");
  }

  @Test
  void noticesTooFewWhenTheLauncherExits() {
    keeper(0, -1);
    exit(0, 0, 0);
    events.clear();
    roster.onLauncherExit("srun", 0);
    assertOnlyEvent("wrong number of ranks: 1, not 2");
  }

  @Test
  void tellsSeparateWorldsFromASingleRank() {
    keeper(0, 2);
    init(0, 0, 1);
    keeper(1, 2);
    assertOnlyEvent("separate worlds", "--mpi=pmi2");
  }

  @Test
  void aLauncherThatFailsGivesItsStatus() {
    roster.onLauncherExit("srun", 5);
    assertOnlyEvent("failed 5", "srun", "before all its ranks had started");
  }
}
