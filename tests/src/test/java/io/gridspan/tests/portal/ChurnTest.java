package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.tests.support.FaultyProxy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Real portable ranks join a farm on two sites, and go in every way, by a seeded plan. The
 * properties gridspan.churn.seed and gridspan.churn.joins give other plans.
 */
final class ChurnTest {
  @RegisterExtension static final SharedPortal PORTAL = new SharedPortal();
  private static final long SEED = Long.getLong("gridspan.churn.seed", 1);
  private static final int JOINS = Integer.getInteger("gridspan.churn.joins", 200);
  private static final int MOST_AT_ONCE = 16;
  private static final int FIXED = 3;

  private enum Fate {
    /** It asks to go, as at a worker's Ctrl-C. */
    LEAVES,
    /** It is gone at once and says so, as a tab that closes. */
    DETACHES,
    /** Its socket closes, and it never calls again. */
    KILLED,
    /** Its socket stays open, and nothing passes any more. */
    CUT
  }

  private record Member(Crowd.Guest guest, FaultyProxy network) {}

  private final Portal portal = PORTAL.get();
  private final Random random = new Random(SEED);
  private final List<Member> present = new ArrayList<>();
  private final Map<Fate, List<Member>> gone = new EnumMap<>(Fate.class);
  private final List<FaultyProxy> networks = new ArrayList<>();
  private int resumed;
  private int struckAtWork;

  @Test
  void noTaskIsLostOrRepeated() throws IOException {
    try (FarmJob job =
            new FarmJob(
                portal, "a:2 b:1", FarmJob.ACCOUNTING, "500 10", "guestPatienceSeconds", 4);
        Crowd crowd = new Crowd(job.openLink())) {
      String path = job.link().substring(portal.url().length());
      for (int joins = 0; joins < JOINS || !present.isEmpty(); ) {
        if (joins < JOINS && random.nextInt(MOST_AT_ONCE) >= present.size()) {
          FaultyProxy network = new FaultyProxy(portal.port());
          networks.add(network);
          present.add(
              new Member(crowd.joinBy("http://127.0.0.1:" + network.port() + path), network));
          joins++;
        } else {
          strike(present.remove(random.nextInt(present.size())));
        }
      }
      checkEndings(job);
      Map<String, Long> counts = job.settle();

      assertThat(resumed).isPositive();
      assertThat(job.find("gets no more tasks")).as("dismissals").isEmpty();
      assertThat(job.find("first result from").count()).isGreaterThan(FIXED + JOINS / 2);
      assertThat(counts.get("guests")).isPositive().isLessThan(counts.get("issued"));
      // A worker holds two bundles, except at a batch's end.
      assertThat(counts.get("reassigned")).isGreaterThan(struckAtWork / 2);
      counts.keySet().removeIf(name -> name.matches(".*\\d"));
      System.out.printf("churn with seed %d: %d resumed, %s%n", SEED, resumed, counts);
    } finally {
      for (FaultyProxy network : networks) {
        network.close();
      }
    }
  }

  /** Most go while they compute; the others as soon as they are attached, admitted or not. */
  private void strike(Member member) throws IOException {
    Crowd.Guest guest = member.guest();
    guest.id();
    if (random.nextInt(4) > 0) {
      guest.awaitTasks(2);
      struckAtWork++;
    }
    if (random.nextInt(10) == 0) {
      long before = guest.resumptions();
      member.network().reset();
      guest.await("resumes", () -> guest.resumptions() > before);
      guest.awaitTasks(guest.tasks() + 1);
      resumed++;
    }
    Fate fate = Fate.values()[random.nextInt(Fate.values().length)];
    gone.computeIfAbsent(fate, first -> new ArrayList<>()).add(member);
    switch (fate) {
      case LEAVES -> guest.leave();
      case DETACHES -> guest.detach();
      case KILLED -> member.network().close();
      case CUT -> member.network().goDown();
    }
  }

  /** The job has given up on exactly those that went without a word. */
  private void checkEndings(FarmJob job) {
    assertThat(gone).containsOnlyKeys(Fate.values());
    List<Integer> silent = new ArrayList<>();
    gone.forEach(
        (fate, members) -> {
          for (Member member : members) {
            String ending = member.guest().awaitEnd();
            switch (fate) {
              case LEAVES -> assertThat(ending).isEqualTo("DONE: the program has finished");
              case DETACHES -> assertThat(ending).isEqualTo("DONE: detached");
              case KILLED, CUT -> {
                assertThat(ending).startsWith("LOST: ");
                silent.add(member.guest().id());
              }
            }
          }
        });
    String loss = "(\\d+) \\(crowd\\) is gone";
    job.await(loss + ": nothing came from it", silent.size());
    assertThat(job.find(loss).map(line -> Integer.valueOf(line.group(1))))
        .containsExactlyInAnyOrderElementsOf(silent);
  }
}
