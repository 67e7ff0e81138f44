package io.gridspan.tests.portal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The farm with real guests that lie, dawdle or break its rules, and the examples with guests. */
final class FarmGuestsTest {
  @RegisterExtension static final SharedPortal PORTAL = new SharedPortal();

  /** As in farm_guests.c. Guests act in this order, from id 1 on. */
  private enum Conduct {
    LIAR,
    TURNCOAT,
    SHORT,
    LONG,
    MISNUMBERED,
    REPEATED,
    NEGATIVE,
    EMPTY,
    UNASKED,
    STRAGGLER,
    HONEST
  }

  private final Portal portal = PORTAL.get();

  @Test
  @Tag("long")
  void liarsAreCaughtRuleBreakersDismissedAndAStragglersTaskIsReassigned() throws IOException {
    try (FarmJob job = new FarmJob(portal, "a:1", FarmJob.ACCOUNTING, "200 2 rogues");
        Crowd crowd = new Crowd(job.openLink())) {
      Crowd.Guest liar = crowd.join();
      job.await("member 1 returned a wrong result");
      assertThat(liar.awaitEnd()).isEqualTo("DONE: the program has finished");

      Crowd.Guest turncoat = crowd.join();
      job.await("member 2 returned a wrong result");
      assertThat(turncoat.awaitEnd()).isEqualTo("DONE: the program has finished");

      int straggler = id(Conduct.STRAGGLER);
      for (int id = id(Conduct.SHORT); id < straggler; id++) {
        crowd.join();
      }
      for (int id = id(Conduct.SHORT); id < straggler; id++) {
        job.await("member " + id + " sent something other than the results that it owed");
      }
      crowd.join();
      job.await("the batch ended without the straggler's task");

      List<Crowd.Guest> honest = List.of(crowd.join(), crowd.join());
      honest.forEach(guest -> job.await("first result from " + guest.id() + " "));
      Map<String, Long> counts = job.settle();

      assertThat(counts)
          .containsEntry("wrong", 2L)
          .containsEntry("wrong" + id(Conduct.LIAR), 1L)
          .containsEntry("tasks" + id(Conduct.LIAR), 0L)
          .containsEntry("wrong" + id(Conduct.TURNCOAT), 1L)
          .containsEntry("tasks" + straggler, 0L);
      assertThat(counts.get("tasks" + id(Conduct.TURNCOAT))).isBetween(1L, 30L);
      assertThat(counts.get("checked")).isGreaterThanOrEqualTo(counts.get("guests"));
      assertThat(counts.get("duplicates")).isPositive();
      assertThat(job.find("member (\\d+) .* gets no more tasks").map(line -> line.group(1)))
          .hasSize(straggler - 1)
          .doesNotHaveDuplicates();
      assertThat(job.find("is gone")).as("losses, which would also reassign tasks").isEmpty();
    }
  }

  private static int id(Conduct conduct) {
    return 1 + conduct.ordinal();
  }

  /** The guests must arrive in time, so the jobs are long. */
  @ParameterizedTest
  @CsvSource({"minimise.c, 1000 2 0.2", "render.c, 5"})
  @Tag("long")
  void guestsChangeNoExamplesAnswer(String example, String arguments) throws IOException {
    String file = "docs/examples/" + example;
    try (FarmJob alone = new FarmJob(portal, "b:2", file, arguments);
        FarmJob helped = new FarmJob(portal, "a:2", file, arguments);
        Crowd crowd = new Crowd(helped.openLink())) {
      crowd.join();
      crowd.join();
      assertThat(helped.logOfSuccess())
          .contains("member 2 (portable): ", "member 3 (portable): ")
          .doesNotContain("gets no more tasks");
      assertThat(alone.logOfSuccess()).doesNotContain("(portable)");
      assertThat(answer(helped)).isNotEmpty().isEqualTo(answer(alone));
    }
  }

  private byte[] answer(FarmJob job) {
    return job.find("minimum .*")
        .map(line -> line.group().getBytes(UTF_8))
        .findAny()
        .orElseGet(() -> portal.admin().results(job.id()).get("picture.png"));
  }
}
