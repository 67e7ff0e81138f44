package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.api.JobRequest;
import io.gridspan.core.api.JobState;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** An elastic job of held_farm.c, which runs until the test lets it finish. */
final class HeldJob extends ElasticJob {
  private static final String SITES = "a:2";
  private static final List<String> ARGUMENTS = List.of("2024");

  private final Portal portal;
  private final String mark;
  private final String path;

  HeldJob(Portal portal, Api owner, int patienceSeconds) throws IOException {
    this(portal, owner, patienceSeconds, "mark-" + UUID.randomUUID());
  }

  private HeldJob(Portal portal, Api owner, int patienceSeconds, String mark) throws IOException {
    super(
        owner,
        SITES,
        files(owner, owner.file("hold", "on"), owner.file(mark, "this job's folder")),
        "arguments",
        ARGUMENTS,
        "guestPatienceSeconds",
        patienceSeconds);
    this.portal = portal;
    this.mark = mark;
    path = URI.create(link()).getPath();
  }

  static String answerWithoutGuests(Api owner) throws IOException {
    return answer(owner, owner.submit(SITES, "files", files(owner), "arguments", ARGUMENTS));
  }

  /** The invitation, without the portal's address. */
  String path() {
    return path;
  }

  /** Waits until the farm has accepted a result of this member. */
  void awaitResultFrom(int member) {
    awaitLog("first result from " + member + "\n");
  }

  /** Waits until the portal shows just these members as attached. */
  void awaitGuests(Integer... members) {
    List<Integer> wanted = Stream.of(members).sorted().toList();
    api.await(id(), job -> guests().equals(wanted));
  }

  void remove(int member) {
    api.call("DELETE", route("guests/" + member), null).expect(204);
  }

  void revoke() {
    api.call("DELETE", route("invitation"), null).expect(204);
  }

  /** Lets it run to its end, and returns its answer. */
  String finish() throws IOException {
    try (Stream<Path> parts = Files.list(portal.file("sites/a/parts"))) {
      Path own = parts.filter(part -> Files.exists(part.resolve("work/" + mark))).findAny().get();
      Files.delete(own.resolve("work/hold"));
    }
    return answer(api, id());
  }

  private static List<JobRequest.FileRequest> files(Api owner, JobRequest.FileRequest... more)
      throws IOException {
    List<JobRequest.FileRequest> files = sources(owner, "held_farm.c");
    files.add(owner.file("salt.txt", "77"));
    files.addAll(List.of(more));
    return files;
  }

  private static String answer(Api owner, long job) {
    owner.await(job, JobState.SUCCEEDED);
    List<String> answers =
        owner.log(job).lines().filter(line -> line.startsWith("answer ")).toList();
    assertThat(answers).hasSize(1);
    return answers.get(0);
  }
}
