package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.api.JobState;
import io.gridspan.core.api.Visibility;
import io.gridspan.tests.support.Await;
import io.gridspan.tests.support.Result;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** {@code gridspan backup} and {@code restore}. */
@Tag("long")
final class BackupTest {
  private static final String PROGRAM =
      """
      #include <mpi.h>
      #include <stdio.h>
      #include <stdlib.h>
      #include <unistd.h>
      int main(int count, char **words) {
          int rank, size;
          MPI_Init(&count, &words);
          MPI_Comm_rank(MPI_COMM_WORLD, &rank);
          MPI_Comm_size(MPI_COMM_WORLD, &size);
          FILE *result = fopen("result.bin", "w");
          fprintf(result, "%s from %d%c\\377", words[1], rank, 0);
          fclose(result);
          if (rank == 0) printf("%s on %d ranks\\t\\\\N\\r\\n\\\\.\\n", words[1], size), fflush(stdout);
          MPI_Barrier(MPI_COMM_WORLD);
          if (words[1][0] == 'w') pause();
          MPI_Finalize();
          return words[1][0] == 'f' ? 3 : 0;
      }
      """;

  @RegisterExtension final Workspace old = new Workspace();
  @RegisterExtension final Workspace fresh = new Workspace();

  @Test
  void aRestoredPortalHasEveryJobAndTraceOfTheMomentOfItsBackup() throws Exception {
    Portal portal = new Portal(old, "limits.quota = 3G").brief().start();
    Api api = portal.admin();
    Portal.Account ada = portal.addUser("ada", "USER");
    api.await(submit(api, "recorded", true), JobState.SUCCEEDED);
    api.await(submit(api, "failing", false), JobState.FAILED);
    long doomed = submit(api, "deleted", false);
    api.await(doomed, JobState.SUCCEEDED);
    new Repository(api).add(Repository.chrome("halo", 3), Visibility.PRIVATE, "name=caf\u00e9\\");
    long hers = new Repository(ada.api()).add(Repository.chrome("fft", 2), Visibility.PRIVATE);
    List<Long> jobs = ids(api, "/jobs?all=true");
    List<Long> traces = ids(api, "/traces?all=true");
    assertThat(jobs).hasSize(3);
    assertThat(traces).hasSize(3);
    traces.forEach(new Repository(api)::await);
    Map<String, String> before = contents(api, jobs, traces);
    assertThat(api.results(doomed)).hasSize(2);
    long running = submit(api, "waiting", false);
    api.await(running, job -> job.outputBytes() > 0);

    // The backup is held up half way through the tables, while the portal goes on changing.
    Running backup;
    try (Connection database = portal.database();
        Connection watcher = portal.database();
        Statement sql = database.createStatement()) {
      database.setAutoCommit(false);
      sql.execute("lock table experiment_members");
      backup = old.gridspan("backup", "--data", "data", "backup.zip").start();
      assertThat(Await.until(Duration.ofMinutes(2), () -> isHeldUp(watcher))).isTrue();
      api.call("DELETE", "/jobs/" + doomed, null).expect(204);
      portal.addUser("late", "USER");
      assertThat(old.path("backup.zip")).doesNotExist();
      database.rollback();
    }
    assertThat(backup.finish().succeeded().out()).contains("4 jobs, 3 traces");
    Path file = old.path("backup.zip");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    old.gridspan("backup", "--data", "data", file).run().failedSaying("exists");
    old.gridspan("restore", "--data", "data", file).run().failedSaying("not an empty folder");

    // Also from the machine's PostgreSQL, if it has one, to another major version.
    Portal restored = new Portal(fresh, "database.programs = bundled").brief();
    fresh.gridspan("restore", "--data", "data", file).run().succeeded();
    fresh.gridspan("backup", "--data", "data", "again.zip").run().succeeded();
    assertThat(tables(fresh.path("again.zip"))).isEqualTo(tables(file));

    Api again = restored.start().admin();
    assertThat(again.token()).isEqualTo(api.token());
    assertThat(ids(again, "/jobs?all=true")).hasSize(4).containsAll(jobs);
    assertThat(ids(again, "/traces?all=true")).isEqualTo(traces);
    assertThat(contents(again, jobs, traces)).isEqualTo(before);
    assertThat(again.get("/users").text()).contains("\"ada\"").doesNotContain("\"late\"");
    assertThat(new Repository(new Api(restored.url(), ada.api().token())).found("q=fft"))
        .containsExactly(hers);
    assertThat(again.await(running, JobState.FAILED).detail()).contains("not started again");
    assertThat(again.log(running)).contains("waiting on 2 ranks");
    long next = submit(again, "next", false);
    assertThat(next).isGreaterThan(running);
    again.await(next, JobState.SUCCEEDED);

    assertThat(api.job(running).state()).isEqualTo(JobState.RUNNING);
    api.post("/jobs/" + running + "/cancel", Map.of());
    api.await(running, JobState.CANCELLED);
  }

  @Test
  void usesOnlyAnEmptyExternalDatabaseAndNamesWhatIsWrong() throws Exception {
    old.gridspan("backup", "--data", "none", "x.zip").run().exitedWith(2).failedSaying("no portal");
    assertThat(old.path("none")).doesNotExist();
    Portal portal = new Portal(old, "local-sites =").brief().start();
    portal.admin().file("lost", "soon gone");
    String url;
    try (Connection database = portal.database();
        Statement sql = database.createStatement()) {
      sql.execute("create role centre login password 'word'");
      sql.execute("create database centre owner centre");
      sql.execute("create table \"Their Own\" (x int)");
      url = database.getMetaData().getURL().replaceFirst("postgres$", "centre");
    }
    try (Stream<Path> stored = Files.walk(portal.file("store"))) {
      Files.delete(
          stored.filter(path -> path.toString().matches(".*/\\w{64}")).findAny().orElseThrow());
    }
    old.gridspan("backup", "--data", "data", "backup.zip").run().failedSaying("which was missing");
    Path file = old.path("backup.zip");

    String settings =
        "database.url = " + url + "\ndatabase.user = centre\ndatabase.password = word";
    fresh.write("first/portal.conf", settings);
    assertThat(restore("first", file).succeeded().err()).contains("Their Own", "which was missing");
    fresh.gridspan("backup", "--data", "first", "again.zip").run().failedSaying("was missing");
    Map<String, List<String>> tables = tables(file);
    assertThat(tables.remove("Their Own")).isEmpty();
    assertThat(tables(fresh.path("again.zip"))).isEqualTo(tables);

    // This one's own settings name the database that is now in use.
    restore("second", fresh.path("again.zip")).failedSaying("is not empty", "portal.conf");
    assertThat(fresh.path("second").toFile().list()).containsExactly("lock");
    fresh.write("second/restoring", "");
    fresh.gridspan("up", "--port", 0, "--data", "second").run().failedSaying("has not finished");

    editManifest(file, "\"schema\":\"\\d+\"", "\"schema\":\"9999\"");
    restore("third", file).failedSaying("a newer gridspan");
    assertThat(fresh.path("third").toFile().list()).containsExactly("lock");
  }

  private Result restore(String folder, Path file) {
    return fresh.gridspan("restore", "--data", folder, file).run();
  }

  private static long submit(Api api, String word, boolean trace) {
    return api.submit(
        "a:1 b:1",
        "files",
        List.of(api.file("job.c", PROGRAM)),
        "arguments",
        List.of(word),
        "trace",
        trace);
  }

  private static List<Long> ids(Api api, String list) {
    return api.get(list)
        .json(200)
        .get("items")
        .valueStream()
        .map(item -> item.get("id").asLong())
        .toList();
  }

  /** All that the API gives of these jobs and traces, by path. */
  private static Map<String, String> contents(Api api, List<Long> jobs, List<Long> traces) {
    List<String> paths = new ArrayList<>();
    for (long job : jobs) {
      Stream.of("", "/log", "/traffic").forEach(part -> paths.add("/jobs/" + job + part));
      for (String kind : List.of("/inputs", "/results")) {
        paths.add("/jobs/" + job + kind);
        for (JsonNode file : api.get("/jobs/" + job + kind).json(200).get("items")) {
          paths.add("/jobs/" + job + "/files/" + file.get("id"));
        }
      }
    }
    for (long trace : traces) {
      Stream.of("", "/metadata", "/profile", "/matrix", "/export?to=chrome")
          .forEach(part -> paths.add("/traces/" + trace + part));
    }
    Map<String, String> answers = new TreeMap<>();
    for (String path : paths) {
      answers.put(path, Base64.getEncoder().encodeToString(api.get(path).expect(200).bytes()));
    }
    return answers;
  }

  private static boolean isHeldUp(Connection database) {
    String query =
        "select from pg_stat_activity where query ilike 'copy %' and wait_event_type = 'Lock'";
    try (Statement sql = database.createStatement();
        ResultSet rows = sql.executeQuery(query)) {
      return rows.next();
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  private static Map<String, List<String>> tables(Path backup) throws IOException {
    Map<String, List<String>> tables = new TreeMap<>();
    try (FileSystem zip = FileSystems.newFileSystem(backup);
        Stream<Path> files = Files.list(zip.getPath("tables"))) {
      for (Path table : files.toList()) {
        tables.put(
            table.getFileName().toString(), Files.readAllLines(table).stream().sorted().toList());
      }
    }
    assertThat(tables.get("users")).isNotEmpty();
    return tables;
  }

  private static void editManifest(Path backup, String regex, String replacement)
      throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(backup)) {
      Path manifest = zip.getPath("gridspan-backup.json");
      Files.writeString(manifest, Files.readString(manifest).replaceFirst(regex, replacement));
    }
  }
}
