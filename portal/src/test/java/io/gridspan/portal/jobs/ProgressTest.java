package io.gridspan.portal.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.agent.Orders;
import io.gridspan.core.agent.PartState;
import io.gridspan.core.api.JobState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ProgressTest implements Progress.Watch {
  private final Job job = new Job();
  private final List<Part> parts = List.of(part("a"), part("b"));
  private Instant now = Instant.EPOCH;
  private Instant portalStart = now;
  private Duration silence = Duration.ZERO;

  ProgressTest() {
    job.admitted = now;
    job.jobKey = "key";
    job.requestJson = "{\"sites\": [{\"site\": \"a\", \"ranks\": 1}], \"barrierSeconds\": 60}";
  }

  @Test
  void countsTheBarriersTimeAnewAfterThePortalWasAway() {
    parts.get(0).state = PartState.READY;
    advance(0);
    portalStart = now.plusSeconds(3600);
    advance(3659);
    assertThat(job.verdict).isNull();
    advance(2);
    assertThat(job.detail).startsWith("site b did not reach the start barrier within 60 s");
    assertThat(Progress.phase(job, parts.get(0))).isEqualTo(Orders.Phase.STOP);
  }

  @Test
  void waitsForEverForARunningSiteButNotForOneThatIsToStop() {
    parts.forEach(part -> part.state = PartState.READY);
    advance(0);
    silence = Duration.ofDays(9);
    advance(0);
    assertThat(job.state).isEqualTo(JobState.RUNNING);
    job.condemn(Verdict.CANCELLED, 130, "cancelled");
    advance(0);
    assertThat(job.state).isEqualTo(JobState.CANCELLED);
    assertThat(job.jobKey).isNull();
    assertThat(parts).allMatch(part -> part.state == PartState.READY);
  }

  @Test
  void waitsLongerForTheOutputOfAJobThatFailed() {
    parts.forEach(part -> part.state = PartState.READY);
    advance(0);
    job.condemn(Verdict.FAILED, 1, "crashed");
    silence = Duration.ofMinutes(14);
    advance(0);
    assertThat(job.state).isEqualTo(JobState.RUNNING);
    silence = Duration.ofMinutes(16);
    advance(0);
    assertThat(job.state).isEqualTo(JobState.FAILED);
  }

  @Test
  void leavesNoPartThatItsSiteCouldNeitherClaimNorEnd() {
    parts.get(0).state = PartState.ENDED;
    parts.get(1).claim = null;
    job.condemn(Verdict.BUILD_FAILED, 1, "the build failed");
    advance(0);
    assertThat(Progress.phase(job, parts.get(1))).isEqualTo(Orders.Phase.PREPARE);
    silence = Duration.ofMinutes(1);
    advance(0);
    assertThat(job.state).isEqualTo(JobState.FAILED);
    assertThat(parts.get(1).state).isEqualTo(PartState.ENDED);
  }

  @Test
  void holdsReadySitesForTheModuleButNotForEver() {
    job.elastic = true;
    parts.forEach(part -> part.state = PartState.READY);
    advance(0);
    assertThat(job.state).isEqualTo(JobState.BUILDING);
    assertThat(job.detail).isEqualTo("waiting for the build for portable nodes");
    advance(61);
    assertThat(job.detail)
        .startsWith("the build for portable nodes did not reach the start barrier");
    assertThat(job.started).isNull();
  }

  @Test
  void blamesTheCauseAndNotItsEffect() {
    job.condemn(Verdict.FAILED, 1, "lost the link to site b");
    job.condemn(Verdict.TIMED_OUT, 124, "out of time");
    job.condemn(Verdict.FAILED, 1, "killed");
    assertThat(job.detail).isEqualTo("out of time");
  }

  @Property(seed = "13")
  void startsOnlyWithAllSitesAndEndsOnceWhateverTheOrderOfEvents(@ForAll long seed) {
    ProgressTest run = new ProgressTest();
    Random random = new Random(seed);
    while (run.job.ended == null) {
      Part part = run.parts.get(random.nextInt(2));
      boolean held = part.state == PartState.READY && run.job.started == null;
      if (random.nextInt(15) == 0) {
        run.job.condemn(Verdict.values()[random.nextInt(Verdict.values().length)], 1, "why");
      } else if (part.state != PartState.ENDED && (!held || run.job.verdict != null)) {
        part.state = PartState.values()[part.state.ordinal() + 1];
      }
      boolean mayStart =
          run.job.started != null
              || (run.job.verdict == null
                  && run.parts.stream().allMatch(each -> each.hasReached(PartState.READY)));
      run.advance(1);
      assertThat(run.job.started != null).isEqualTo(mayStart);
    }
    assertThat(run.parts).allMatch(part -> part.state == PartState.ENDED);
    JobState end = run.job.state;
    assertThat(end == JobState.SUCCEEDED).isEqualTo(run.job.verdict == null);
    run.job.condemn(Verdict.LOST, 1, "late");
    run.advance(1);
    assertThat(run.job.state).isEqualTo(end);
  }

  @Test
  void aMachineNeverEndsItsJobAndHoldsUpItsEndOnlyForAMoment() {
    Part removed = machine();
    Part slow = machine();
    Part unclaimed = machine();
    removed.siteId = null;
    unclaimed.claim = null;
    List<Part> all = List.of(parts.get(0), removed, slow, unclaimed);
    parts.get(0).state = PartState.READY;
    Progress.advance(job, all, this);
    assertThat(job.state).isEqualTo(JobState.RUNNING);
    assertThat(removed.failed).isTrue();
    assertThat(MachineProgress.reasonToGo(job, slow)).isEmpty();

    parts.get(0).state = PartState.ENDED;
    Progress.advance(job, all, this);
    assertThat(job.state).isEqualTo(JobState.RUNNING);
    assertThat(unclaimed.state).isEqualTo(PartState.ENDED);
    assertThat(Progress.phase(job, slow)).isEqualTo(Orders.Phase.START);
    assertThat(MachineProgress.reasonToGo(job, slow)).isEqualTo("the job has ended");

    now = now.plus(Progress.GRACE);
    Progress.advance(job, all, this);
    assertThat(job.state).isEqualTo(JobState.SUCCEEDED);
    assertThat(Progress.phase(job, slow)).isEqualTo(Orders.Phase.STOP);
  }

  @Override
  public Instant now() {
    return now;
  }

  @Override
  public Instant listeningSince() {
    return portalStart;
  }

  @Override
  public boolean isOnline(Part part) {
    return silence.isZero();
  }

  @Override
  public Duration silence(Part part) {
    return silence;
  }

  private void advance(int seconds) {
    now = now.plusSeconds(seconds);
    Progress.advance(job, parts, this);
  }

  private static Part machine() {
    Part machine = part("m");
    machine.joined = Instant.EPOCH;
    return machine;
  }

  private static Part part(String site) {
    Part part = new Part();
    part.site = site;
    part.siteId = 1L;
    part.claim = "claim";
    part.state = PartState.BUILDING;
    return part;
  }
}
