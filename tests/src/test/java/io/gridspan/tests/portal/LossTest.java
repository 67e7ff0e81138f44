package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A job outlives portable ranks that die, fall silent or break the rules. */
final class LossTest {
  private static final String SITES = System.getProperty("gridspan.sites", "a:2:openmpi b:1:mpich");
  private static final int SEED = Integer.getInteger("gridspan.seed", 1);
  private static final int RANDOM_GUESTS = Integer.getInteger("gridspan.guests", 8);

  @RegisterExtension static final SharedPortal PORTAL = new SharedPortal();

  @RegisterExtension final Workspace here = new Workspace();
  private final Api api = PORTAL.get().admin();

  @Test
  void everyKindOfCallReportsALossAndTheSurvivorsGoOn() throws IOException {
    ElasticJob job = submit("losses.c", "guestPatienceSeconds", 4);
    int wanted = wantedGuests(job);
    Running first = worker(job, 1, "sleeper");
    first.await("attached with id");
    worker(job, wanted - 1, "rest");
    job.awaitLog("stop the first guest");
    here.command("kill", "-STOP", first.handle().pid()).run().succeeded();

    String log = awaitSuccess(job, wanted);
    assertThat(log)
        .containsPattern("\\(sleeper\\) is gone: nothing came from it for 4 s")
        .contains("called MPI_Abort with code 7");
    here.command("kill", "-CONT", first.handle().pid()).run().succeeded();
    first.finish();
  }

  @Test
  void aGuestThatBreaksTheRulesIsDroppedAndNobodyElse() throws IOException {
    ElasticJob job = submit("hostile.c", "arguments", List.of("" + SEED, "" + RANDOM_GUESTS));
    int wanted = wantedGuests(job);
    worker(job, wanted, "room");

    String log = awaitSuccess(job, wanted);
    Map.ofEntries(
            Map.entry("poses_as_endpoint", "a frame in the name of another rank"),
            Map.entry("poses_as_rank", "a message in the name of another rank"),
            Map.entry("enters_world", "a message in the name of another rank"),
            Map.entry("calls_file_proxy", "a frame on channel 3"),
            Map.entry("aborts_job", "a frame on channel 0"),
            Map.entry("expels_another", "a malformed frame"),
            Map.entry("gives_verdict", "a report out of turn"),
            Map.entry("claims_huge_message", "a malformed frame"),
            Map.entry("answers_no_message", "a malformed frame"),
            Map.entry("sends_long_frame", "4294967295"),
            Map.entry("floods", "too much memory"))
        .forEach(
            (misdeed, cause) -> {
              String id = find(log, misdeed + ": survived id (\\d+)");
              assertThat(find(log, "rank " + id + " \\(room\\) is gone: (.*)")).contains(cause);
            });
  }

  private ElasticJob submit(String program, Object... fieldsAndValues) throws IOException {
    var files = ElasticJob.sources(api, program, "elastic.h", "assertions.h");
    ElasticJob job = new ElasticJob(api, SITES, files, fieldsAndValues);
    here.atEnd(job::close);
    return job;
  }

  private Running worker(ElasticJob job, int cores, String name) {

    return here.gridspan("worker", job.link(), "--cores", cores, "--name", name).start();
  }

  private int wantedGuests(ElasticJob job) {
    return Integer.parseInt(job.await("wants (\\d+) guests").group(1));
  }

  /** Every guest but the two spare ones was a victim, and no guest failed a check. */
  private String awaitSuccess(ElasticJob job, int guests) {
    String log = job.logOfSuccess();
    assertThat(log).contains("all cases passed").doesNotContain("FAILED");
    assertThat(log.lines().filter(line -> line.contains(": survived id "))).hasSize(guests - 2);
    return log;
  }

  private static String find(String text, String regex) {
    Matcher match = Pattern.compile(regex).matcher(text);
    assertThat(match.find()).as("'%s' is in %s", regex, text).isTrue();
    return match.group(1);
  }
}
