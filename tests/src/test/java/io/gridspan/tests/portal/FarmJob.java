package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.api.InvitationView;
import io.gridspan.core.api.JobState;
import io.gridspan.tests.support.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An elastic job of C files from the checkout. Closing cancels it, unless it has ended. */
final class FarmJob implements AutoCloseable {
  private static final String PROGRAM = " gateway/src/main/c/program/";

  /** With the farm's private headers, since its rogues speak the protocol themselves. */
  static final String ACCOUNTING =
      String.join(
          PROGRAM,
          "tests/src/test/c/farm_guests.c",
          "farm_protocol.h",
          "gridspan_runtime.h",
          "gridspan_library.h");

  private final Portal portal;
  private final Api api;
  private final long id;

  /** Files and arguments have spaces between them. */
  FarmJob(Portal portal, String sites, String files, String arguments, Object... fieldsAndValues)
      throws IOException {
    this.portal = portal;
    api = portal.admin();
    List<Object> uploads = new ArrayList<>();
    for (String name : files.split(" ", -1)) {
      Path file = Checkout.ROOT.resolve(name);
      uploads.add(api.file(file.getFileName().toString(), Files.readAllBytes(file)));
    }
    List<Object> fields = new ArrayList<>(List.of(fieldsAndValues));
    fields.addAll(
        List.of("elastic", true, "files", uploads, "arguments", List.of(arguments.split(" ", -1))));
    id = api.submit(sites, fields.toArray());
  }

  long id() {
    return id;
  }

  String link() {
    return api.get("/jobs/" + id + "/invitation").as(200, InvitationView.class).url();
  }

  /** Waits until the job runs. */
  String openLink() {
    api.await(id, JobState.RUNNING);
    return link();
  }

  int attached() {
    return api.get("/jobs/" + id + "/guests").json(200).size();
  }

  /** The matches in the log so far. */
  Stream<MatchResult> find(String pattern) {
    return Pattern.compile(pattern).matcher(api.log(id)).results();
  }

  /** Waits for so many matches in the log, and returns the last of them. */
  MatchResult await(String pattern, int count) {
    api.await(id, job -> find(pattern).count() >= count);
    return find(pattern).toList().get(count - 1);
  }

  MatchResult await(String pattern) {
    return await(pattern, 1);
  }

  /** For measurements, from which the portal's answers would take processor time. */
  void awaitEndQuietly() {
    while (!api.job(id).state().isFinal()) {
      LockSupport.parkNanos(Duration.ofSeconds(2).toNanos());
    }
  }

  String logOfSuccess() {
    api.await(id, JobState.SUCCEEDED);
    return api.log(id);
  }

  /**
   * Ends {@link #ACCOUNTING}, with rank 0 at site a, after its batch, checks that each task got one
   * right result, and returns its counts by name.
   */
  Map<String, Long> settle() throws IOException {
    await("first result");
    try (Stream<Path> parts = Files.list(portal.file("sites/a/parts"))) {
      for (Path part : parts.toList()) {
        Files.deleteIfExists(part.resolve("work/farming-" + id));
      }
    }
    String log = logOfSuccess();
    Map<String, Long> counts =
        find("(\\w+)=(\\d+)")
            .collect(Collectors.toMap(pair -> pair.group(1), pair -> Long.valueOf(pair.group(2))));
    assertThat(counts)
        .as(log)
        .containsEntry("accepted", counts.get("issued"))
        .containsEntry("missing", 0L)
        .containsEntry("repeated", 0L)
        .containsEntry("bad", 0L);
    return counts;
  }

  @Override
  public void close() {
    if (!api.job(id).state().isFinal()) {
      api.post("/jobs/" + id + "/cancel", Map.of());
    }
  }
}
