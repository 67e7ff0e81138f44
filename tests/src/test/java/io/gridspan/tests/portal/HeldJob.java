package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.api.InvitationView;
import io.gridspan.core.api.JobRequest;
import io.gridspan.core.api.JobState;
import io.gridspan.tests.support.Checkout;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** An elastic job of held_farm.c, which runs until the test lets it finish. */
final class HeldJob {
  private static final String SITES = "a:2";
  private static final List<String> ARGUMENTS = List.of("2024");

  private final Portal portal;
  private final Api owner;
  private final String mark = "mark-" + UUID.randomUUID();
  private final long id;
  private final String path;

  HeldJob(Portal portal, Api owner, int patienceSeconds) throws IOException {
    this.portal = portal;
    this.owner = owner;
    List<JobRequest.FileRequest> files = new ArrayList<>(files(owner));
    files.addAll(List.of(owner.file("hold", "on"), owner.file(mark, "this job's folder")));
    id =
        owner.submit(
            SITES,
            "files",
            files,
            "arguments",
            ARGUMENTS,
            "elastic",
            true,
            "guestPatienceSeconds",
            patienceSeconds);
    path = URI.create(owner.get(route("invitation")).as(200, InvitationView.class).url()).getPath();
  }

  static String answerWithoutGuests(Api owner) throws IOException {
    return answer(owner, owner.submit(SITES, "files", files(owner), "arguments", ARGUMENTS));
  }

  long id() {
    return id;
  }

  /** The invitation, without the portal's address. */
  String path() {
    return path;
  }

  String log() {
    return owner.log(id);
  }

  void awaitLog(String text) {
    owner.await(id, job -> log().contains(text));
  }

  /** Waits until the farm has accepted a result of this member. */
  void awaitResultFrom(int member) {
    awaitLog("first result from " + member + "\n");
  }

  /** Waits until the portal shows just these members as attached. */
  void awaitGuests(Integer... members) {
    List<Integer> wanted = Stream.of(members).sorted().toList();
    owner.await(id, job -> guests().equals(wanted));
  }

  void remove(int member) {
    owner.call("DELETE", route("guests/" + member), null).expect(204);
  }

  void revoke() {
    owner.call("DELETE", route("invitation"), null).expect(204);
  }

  /** Lets it run to its end, and returns its answer. */
  String finish() throws IOException {
    try (Stream<Path> parts = Files.list(portal.file("sites/a/parts"))) {
      Path own = parts.filter(part -> Files.exists(part.resolve("work/" + mark))).findAny().get();
      Files.delete(own.resolve("work/hold"));
    }
    return answer(owner, id);
  }

  /** Frees the site after a test that has failed. */
  void cancel() {
    owner.call("POST", route("cancel"), "{}");
  }

  private List<Integer> guests() {
    return owner.get(route("guests")).json(200).findValues("id").stream()
        .map(member -> member.asInt())
        .sorted()
        .toList();
  }

  private String route(String tail) {
    return "/jobs/" + id + "/" + tail;
  }

  private static List<JobRequest.FileRequest> files(Api owner) throws IOException {
    String source = Files.readString(Checkout.SOURCES.resolve("c/held_farm.c"));
    return List.of(owner.file("held_farm.c", source), owner.file("salt.txt", "77"));
  }

  private static String answer(Api owner, long job) {
    owner.await(job, JobState.SUCCEEDED);
    List<String> answers =
        owner.log(job).lines().filter(line -> line.startsWith("answer ")).toList();
    assertThat(answers).hasSize(1);
    return answers.get(0);
  }
}
