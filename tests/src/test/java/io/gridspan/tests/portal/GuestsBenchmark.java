package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * The figures of "Guests" in docs/performance.md. Its name keeps it out of the test suite;
 * tests/bench-guests runs it. It fails on a wrong answer, and never on a slow one.
 */
final class GuestsBenchmark {
  private static final int REPETITIONS = Integer.getInteger("gridspan.repetitions", 5);
  private static final int CROWD = 200;
  private static final int CROWD_GROUP = 10;
  private static final int CROWD_BATCH = 20_000;
  private static final int CROWD_TASK_MS = 100;
  private static final int CROWD_BATCHES = 3;

  @RegisterExtension final Workspace here = new Workspace();
  private final List<String> table =
      new ArrayList<>(
          List.of(
              "| Measure | Figure | Beside | Comparison | Goal | Met |",
              "| --- | ---: | ---: | ---: | --- | --- |"));
  private Portal portal;
  private GuestBrowser browser;

  /** Tasks a second of the minimisation, by rank 0's clock. */
  private record Speeds(double guest, double fixed) {}

  @Test
  void measure() throws IOException {
    portal = Portal.start(here);
    updates();
    try (Playwright playwright = Tab.startPlaywright()) {
      browser = new GuestBrowser(playwright, here);
      attachments();
      speeds();
    }
    crowd();
    Files.write(Path.of(System.getProperty("gridspan.table", "target/guests.md")), table);
  }

  private void updates() throws IOException {
    String files = "tests/src/test/c/bench_update.c tests/src/test/c/timing.h";
    try (FarmJob job = new FarmJob(portal, "a:2", files, String.valueOf(REPETITIONS))) {
      job.await("fixed update", REPETITIONS);
      Running worker = worker(job);
      job.logOfSuccess();
      worker.finish().succeeded();
      for (String who : List.of("fixed", "guest")) {
        double update = median(numbers(job, who + " update (.+)"));
        double allreduce = median(numbers(job, who + " allreduce (.+)"));
        double ratio = update / allreduce;
        if (who.equals("fixed")) {
          row(
              "Update with no change, one site | %.3f µs | %.3f µs, allreduce | %.2f times | at most 2 times | %s",
              update, allreduce, ratio, met(ratio <= 2));
        } else {
          row(
              "The same with a guest | %.0f µs | %.0f µs, allreduce | %.2f times | |",
              update, allreduce, ratio);
        }
      }
    }
  }

  private void attachments() throws IOException {
    DoubleStream.Builder fromClick = DoubleStream.builder();
    DoubleStream.Builder fromLink = DoubleStream.builder();
    try (FarmJob job = new FarmJob(portal, "a:2", FarmJob.ACCOUNTING, "1000 1")) {
      job.await("first result from 1 ");
      String link = byName(job);
      for (int id = 2; id < 2 + REPETITIONS; id++) {
        try (Page tab = browser.newWindow()) {
          long openedMs = System.currentTimeMillis();
          tab.navigate(link);
          tab.evaluate("addEventListener('click', () => (window.clickedMs = Date.now()))");
          tab.click("#attach");
          long resultMs =
              Long.parseLong(job.await("first result from " + id + " at (.+)").group(1));
          fromClick.add(resultMs - ((Number) tab.evaluate("window.clickedMs")).longValue());
          fromLink.add(resultMs - openedMs);
        }
      }
      job.settle();
    }
    double seconds = median(fromClick.build()) / 1000;
    row("Attach to first task | %.2f s | | | under 1 s | %s", seconds, met(seconds < 1));
    row("Opening the link to first task | %.2f s | | | |", median(fromLink.build()) / 1000);
  }

  private void speeds() throws IOException {
    List<Speeds> tabs = new ArrayList<>();
    List<Speeds> workers = new ArrayList<>();
    String answer;
    try (FarmJob job = minimisation()) {
      job.logOfSuccess();
      answer = job.await("minimum .*").group();
    }
    for (int i = 0; i < REPETITIONS; i++) {
      try (FarmJob job = minimisation();
          Page tab = browser.newWindow()) {
        tab.navigate(byName(job));
        tab.click("#attach");
        tabs.add(speedsIn(job, answer));
      }
      try (FarmJob job = minimisation()) {
        Running worker = worker(job);
        workers.add(speedsIn(job, answer));
        worker.finish().succeeded();
      }
    }
    speedRow("A tab", tabs, true);
    speedRow("`gridspan worker`", workers, false);
  }

  private String byName(FarmJob job) {
    return GuestBrowser.origin(portal.port()) + URI.create(job.link()).getPath();
  }

  private FarmJob minimisation() throws IOException {
    return new FarmJob(portal, "a:2", "docs/examples/minimise.c", "1500 1");
  }

  private Running worker(FarmJob job) {
    return here.gridspan("worker", job.link()).start();
  }

  private static Speeds speedsIn(FarmJob job, String answer) {
    job.awaitEndQuietly();
    assertThat(job.logOfSuccess()).contains(answer, "member 2 (portable): ");
    String speed = "\\): \\d+ tasks, (.+) tasks/s";
    return new Speeds(
        median(numbers(job, "portable" + speed)), median(numbers(job, "fixed" + speed)));
  }

  private void speedRow(String who, List<Speeds> runs, boolean hasGoal) {
    double ratio = median(runs.stream().mapToDouble(run -> run.guest() / run.fixed()));
    row(
        "%s on the minimisation | %.1f tasks/s | %.1f tasks/s, native | %.2f times | %s",
        who,
        median(runs.stream().mapToDouble(Speeds::guest)),
        median(runs.stream().mapToDouble(Speeds::fixed)),
        ratio,
        hasGoal ? "at least 0.7 times | " + met(ratio >= 0.7) : "|");
  }

  private void crowd() throws IOException {
    String arguments = CROWD_BATCH + " " + CROWD_TASK_MS;
    try (FarmJob job = new FarmJob(portal, "a:2", FarmJob.ACCOUNTING, arguments);
        Crowd crowd = new Crowd(job.openLink())) {
      long startMs = System.currentTimeMillis();
      // Unlike real guests they share this machine, where 200 that start at once starve each other.
      List<Crowd.Guest> guests = new ArrayList<>();
      while (guests.size() < CROWD) {
        List<Crowd.Guest> group = Stream.generate(crowd::join).limit(CROWD_GROUP).toList();
        for (Crowd.Guest guest : group) {
          guest.await("computes", () -> guest.tasks() > 0 || guest.hasEnded());
        }
        guests.addAll(group);
      }
      long allMs = System.currentTimeMillis();
      String ended = "batch ended at (.+)";
      int first = (int) job.find(ended).count() + 1;
      long fromMs = stamp(job.await(ended, first));
      List<Integer> before = guests.stream().map(Crowd.Guest::tasks).toList();
      long toMs = stamp(job.await(ended, first + CROWD_BATCHES));
      int working = 0;
      for (int i = 0; i < CROWD; i++) {
        working += guests.get(i).tasks() > before.get(i) ? 1 : 0;
      }
      int held = Math.min(working, job.guests().size());
      job.settle();

      double rate = 1000.0 * CROWD_BATCHES * CROWD_BATCH / (toMs - fromMs);
      double ideal = 1000.0 * (CROWD + 1) / CROWD_TASK_MS;
      row("Scripted guests held by one job | %d | | | %d | %s", held, CROWD, met(held == CROWD));
      row("Until each of them has done a task | %.1f s | | | |", (allMs - startMs) / 1000.0);
      row(
          "Their throughput | %.0f tasks/s | %.0f tasks/s, ideal | %.2f times | |",
          rate, ideal, rate / ideal);
    }
  }

  private static long stamp(MatchResult line) {
    return Long.parseLong(line.group(1));
  }

  private static DoubleStream numbers(FarmJob job, String pattern) {
    return job.find(pattern).mapToDouble(line -> Double.parseDouble(line.group(1)));
  }

  private static double median(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  private static String met(boolean goal) {
    return goal ? "yes" : "no";
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void row(String cells, Object... values) {
    table.add("| " + String.format(Locale.ROOT, cells, values) + " |");
  }
}
