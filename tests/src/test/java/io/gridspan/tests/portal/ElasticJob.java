package io.gridspan.tests.portal;

import io.gridspan.core.api.JobRequest;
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
import java.util.stream.Stream;

/** An elastic job that a test has submitted. Closing cancels it, unless it has ended. */
class ElasticJob implements AutoCloseable {
  final Api api;
  private final long id;

  ElasticJob(Api api, String sites, List<JobRequest.FileRequest> files, Object... fieldsAndValues) {
    this.api = api;
    List<Object> fields = new ArrayList<>(List.of("elastic", true, "files", files));
    fields.addAll(List.of(fieldsAndValues));
    id = api.submit(sites, fields.toArray());
  }

  /** Uploads files of a folder, each under its own name. */
  static List<JobRequest.FileRequest> upload(Api api, Path folder, String... paths)
      throws IOException {
    List<JobRequest.FileRequest> files = new ArrayList<>();
    for (String path : paths) {
      Path file = folder.resolve(path);
      files.add(api.file(file.getFileName().toString(), Files.readAllBytes(file)));
    }
    return files;
  }

  /** The same for the tests' C files. */
  static List<JobRequest.FileRequest> sources(Api api, String... names) throws IOException {
    return upload(api, Checkout.SOURCES.resolve("c"), names);
  }

  long id() {
    return id;
  }

  String link() {
    return api.invitation(id);
  }

  /** Waits until the job runs. */
  String openLink() {
    api.await(id, JobState.RUNNING);
    return link();
  }

  /** The members that the portal shows as attached, in order. */
  List<Integer> guests() {
    return api.get(route("guests")).json(200).findValues("id").stream()
        .map(member -> member.asInt())
        .sorted()
        .toList();
  }

  String log() {
    return api.log(id);
  }

  void awaitLog(String text) {
    api.await(id, job -> log().contains(text));
  }

  /** The matches in the log so far. */
  Stream<MatchResult> find(String pattern) {
    return Pattern.compile(pattern).matcher(log()).results();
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
    return log();
  }

  String route(String tail) {
    return "/jobs/" + id + "/" + tail;
  }

  @Override
  public void close() {
    if (!api.job(id).state().isFinal()) {
      api.post(route("cancel"), Map.of());
    }
  }
}
