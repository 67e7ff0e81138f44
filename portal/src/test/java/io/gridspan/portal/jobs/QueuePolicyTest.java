package io.gridspan.portal.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.portal.sites.SiteLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class QueuePolicyTest {
  private record Wish(long user, List<QueuePolicy.Place> places) {}

  @Property(seed = "12")
  void keepsEveryLimitAndRunsEveryJob(@ForAll long seed) {
    Random random = new Random(seed);
    List<QueuePolicy.Place> sites =
        IntStream.range(0, 3)
            .mapToObj(id -> place(id, true, random.nextInt(1, 4), random.nextInt(1, 3)))
            .toList();
    List<Wish> waiting = new ArrayList<>();
    for (int job = 0; job < 30; job++) {
      int mask = random.nextInt(1, 8);
      waiting.add(
          new Wish(
              random.nextInt(3), sites.stream().filter(s -> (mask >> s.id() & 1) != 0).toList()));
    }
    List<Wish> running = new ArrayList<>();
    while (!waiting.isEmpty()) {
      QueuePolicy policy = new QueuePolicy();
      running.forEach(job -> job.places().forEach(site -> policy.occupy(site.id(), job.user())));
      waiting.removeIf(
          job -> policy.consider(job.user(), job.places()).isEmpty() && running.add(job));
      for (QueuePolicy.Place site : sites) {
        List<Wish> here = running.stream().filter(job -> job.places().contains(site)).toList();
        assertThat(here.size()).isLessThanOrEqualTo(site.limits().jobs());
        assertThat(here.stream().collect(Collectors.groupingBy(Wish::user)).values())
            .allMatch(own -> own.size() <= site.limits().jobsPerUser());
      }
      assertThat(running).isNotEmpty();
      running.remove(random.nextInt(running.size()));
    }
  }

  @Test
  void holdsAPlaceForAJobThatWaitsOnlyForAnotherPlace() {
    QueuePolicy policy = new QueuePolicy();
    QueuePolicy.Place busy = place(1, true, 1, 1);
    QueuePolicy.Place free = place(2, true, 1, 1);
    policy.occupy(1, 7);
    assertThat(policy.consider(7, List.of(free, busy))).get().asString().contains("your other");
    assertThat(policy.consider(8, List.of(free, place(3, false, 1, 1)))).isPresent();
    assertThat(policy.consider(8, List.of(free, busy))).get().asString().contains("at site s1");
    assertThat(policy.consider(9, List.of(free))).get().asString().contains("at site s2");
  }

  private static QueuePolicy.Place place(long id, boolean online, int jobs, int perUser) {
    return new QueuePolicy.Place(id, "s" + id, online, new SiteLimits(jobs, perUser, 0, 0));
  }
}
