package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.api.TraceState;
import io.gridspan.core.api.Visibility;
import io.gridspan.core.trace.metadata.Layer;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Times searches with all their lists over 100,000 traces. Its name keeps it out of the test suite;
 * tests/bench-search runs it. It fails on a wrong answer, and never on a slow one.
 */
final class SearchBenchmark {
  private static final int REPETITIONS = Integer.getInteger("gridspan.repetitions", 5);
  private static final int TRACES = 100_000;
  private static final int UPLOADED = 500;
  private static final int EXPERIMENTS = 2000;
  private static final int SYSTEMS = 20;
  private static final int APPLICATIONS = 100;
  private static final int REGIONS = 30;
  private static final int ROUNDS_PER_REPETITION = 20;
  private static final double GOAL_MS = 200;

  /** What makes a copy of an uploaded trace t a trace of its own; n is its id. */
  private static final Map<String, String> VARIED =
      Map.of(
          "id", "n",
          "name", "'run' || n",
          "problem_size", "(n % 5000)::text",
          "experiment_id", "1 + n % " + EXPERIMENTS,
          "ranks", "1 << (n % 13)::int",
          "seconds", "random() * 1000",
          "mpi_share", "random()");

  @RegisterExtension final Workspace here = new Workspace();

  private final Random random = new Random(1);

  /** A search, and the condition in SQL that must find as many traces. */
  private record Query(String parameters, String condition) {}

  @Test
  void measure() throws IOException, SQLException {
    Portal portal = Portal.start(here, "local-sites =");
    Repository repository = new Repository(portal.admin());
    upload(repository);
    try (Connection database = portal.database();
        Statement sql = database.createStatement()) {
      multiply(sql);
    }
    portal.stop();
    portal.start();
    long startNs = System.nanoTime();
    assertThat(repository.search("").get("total").asInt()).isEqualTo(TRACES);
    double loadSeconds = (System.nanoTime() - startNs) / 1e9;

    Map<String, Supplier<Query>> kinds = kinds();
    try (Connection database = portal.database();
        Statement sql = database.createStatement()) {
      for (Supplier<Query> kind : kinds.values()) {
        Query query = kind.get();
        assertThat(repository.search(query.parameters()).get("total").toString())
            .as("%s", query)
            .isEqualTo(single(sql, "select count(*) from traces where " + query.condition()));
      }
    }
    time(repository.api(), kinds, ROUNDS_PER_REPETITION / 2);
    List<String> table = table(time(repository.api(), kinds, REPETITIONS * ROUNDS_PER_REPETITION));
    table.add(
        String.format(Locale.ROOT, "%nThe first search after a start took %.1f s.", loadSeconds));
    Files.write(Path.of(System.getProperty("gridspan.table", "target/search.md")), table);
  }

  private void upload(Repository repository) {
    List<Object> files = new ArrayList<>();
    for (int i = 0; i < UPLOADED; i++) {
      int application = i % APPLICATIONS;
      String calls =
          IntStream.range(0, REGIONS)
              .mapToObj(
                  region ->
                      "{\"ph\":\"X\",\"pid\":0,\"tid\":0,\"ts\":%d,\"dur\":1,\"name\":\"%s\"}"
                          .formatted(
                              region,
                              region == 0
                                  ? "MPI_Allreduce"
                                  : "kernel" + application + "_step" + region))
              .collect(Collectors.joining(",", "[", "]"));
      StringBuilder metadata =
          new StringBuilder("description = A parallel simulation for the scaling study\n");
      metadata.append(
          "keywords = tag%d, tag%d\ncompiler = gcc %d\n"
              .formatted(random.nextInt(200), random.nextInt(200), i % 7));
      describe(metadata, Layer.SYSTEM, "system", random.nextInt(SYSTEMS));
      describe(metadata, Layer.APPLICATION, "code", application);
      files.addAll(List.of(i + ".json", calls, i + ".json.meta", metadata.toString()));
    }
    assertThat(
            repository.send(
                Map.of(
                    "files", repository.files(files.toArray()), "visibility", Visibility.PUBLIC)))
        .hasSize(UPLOADED)
        .allMatch(trace -> trace.state() == TraceState.READY);
  }

  private static void describe(StringBuilder metadata, Layer layer, String prefix, int number) {
    metadata.append("%s = %s-%d\n".formatted(layer.word(), prefix, number));
    layer.fields().stream()
        .skip(1)
        .forEach(
            field ->
                metadata.append(
                    "%s = %s %d\n"
                        .formatted(
                            field.key(), field.label(), number % (3 + field.key().length()))));
  }

  /** Indexing so many would take an hour, and add nothing that a search reads. */
  private static void multiply(Statement sql) throws SQLException {
    sql.execute(
        """
        insert into experiments
        select n, (select min(owner_id) from traces), false, 'study' || n, 'study' || n, '', 'PUBLIC', now()
        from generate_series(1, %d) n"""
            .formatted(EXPERIMENTS));
    String columns =
        single(
            sql,
            "select string_agg(column_name, ',') from information_schema.columns where table_name = 'traces'");
    String values =
        Stream.of(columns.split(","))
            .map(column -> VARIED.getOrDefault(column, "t." + column))
            .collect(Collectors.joining(","));
    String copies = "generate_series(%d, %d) n".formatted(UPLOADED + 1, TRACES);
    String original = "1 + n % " + UPLOADED;
    sql.execute("select setseed(0.5)");
    sql.execute(
        "insert into traces (%s) select %s from %s join traces t on t.id = %s"
            .formatted(columns, values, copies, original));
    sql.execute(
        """
        insert into trace_words
        select n, false, words || array_to_tsvector(array['run' || n, %s, 'study' || (%s)])
        from %s join trace_words on trace_id = %s"""
            .formatted(VARIED.get("problem_size"), VARIED.get("experiment_id"), copies, original));
    sql.execute("vacuum analyze");
  }

  private Map<String, Supplier<Query>> kinds() {
    Map<String, Supplier<Query>> kinds = new LinkedHashMap<>();
    kinds.put("No condition", () -> new Query("", "true"));
    kinds.put(
        "Three words that all traces have", () -> new Query("q=parallel+simul+scaling", "true"));
    kinds.put("A rare word", drawn(TRACES, "q=run%d", "name like 'run%d%%'"));
    kinds.put("A system", drawn(SYSTEMS, "where=system:system-%d", "system_name = 'system-%d'"));
    kinds.put(
        "A word, and a value in each layer",
        drawn(
            SYSTEMS,
            "q=study&where=system:system-%d&where=domain:Domain+1&where=ranks:64",
            "system_name = 'system-%d' and domain = 'Domain 1' and ranks = 64"));
    kinds.put(
        "Three ranges",
        drawn(
            100,
            "minRanks=4&maxSeconds=900&minMpi=%d",
            "ranks >= 4 and seconds <= 900 and 100 * mpi_share >= %d"));
    kinds.put(
        "A region",
        drawn(
            APPLICATIONS, "region=MPI_All*&region=kernel%d_step1", "application_name = 'code-%d'"));
    kinds.put("An experiment", drawn(EXPERIMENTS, "in=%d", "experiment_id = %d"));
    kinds.put("Any page of all, by duration", drawn(TRACES, "sort=-seconds&cursor=%d", "true"));
    kinds.put("Any page of all, by name", drawn(TRACES, "sort=name&cursor=%d", "true"));
    return kinds;
  }

  private Supplier<Query> drawn(int bound, String parameters, String condition) {
    return () -> {
      int number = 1 + random.nextInt(bound - 1);
      return new Query(parameters.formatted(number), condition.formatted(number));
    };
  }

  /** The milliseconds of each kind's whole page in HTML. */
  private static Map<String, List<Double>> time(
      Api api, Map<String, Supplier<Query>> kinds, int rounds) {
    Map<String, List<Double>> times = new LinkedHashMap<>();
    for (int round = 0; round < rounds; round++) {
      kinds.forEach(
          (name, kind) -> {
            String path = "/traces?" + kind.get().parameters();
            long startNs = System.nanoTime();
            Answer page = api.send("GET", path, null);
            times
                .computeIfAbsent(name, unused -> new ArrayList<>())
                .add((System.nanoTime() - startNs) / 1e6);
            assertThat(page.status()).as(path).isEqualTo(200);
          });
    }
    return times;
  }

  private static List<String> table(Map<String, List<Double>> times) {
    times.put("All of these", times.values().stream().flatMap(List::stream).toList());
    List<String> table =
        new ArrayList<>(
            List.of(
                "| Search page over 100,000 traces | Median | 95th percentile | Under 200 ms |",
                "| --- | ---: | ---: | --- |"));
    times.forEach(
        (name, some) -> {
          List<Double> sorted = some.stream().sorted().toList();
          double slow = sorted.get((int) Math.ceil(0.95 * sorted.size()) - 1);
          table.add(
              String.format(
                  Locale.ROOT,
                  "| %s | %.0f ms | %.0f ms | %s |",
                  name,
                  sorted.get(sorted.size() / 2),
                  slow,
                  slow < GOAL_MS ? "yes" : "no"));
        });
    return table;
  }

  private static String single(Statement sql, String query) throws SQLException {
    try (ResultSet row = sql.executeQuery(query)) {
      row.next();
      return row.getString(1);
    }
  }
}
