package io.gridspan.tests.portal;

import static io.gridspan.core.api.Visibility.PRIVATE;
import static io.gridspan.tests.portal.Repository.chrome;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.api.TraceRequest;
import io.gridspan.core.api.TraceState;
import io.gridspan.core.api.TraceView;
import io.gridspan.core.trace.metadata.Field;
import io.gridspan.tests.support.Result;
import io.gridspan.tests.support.Workspace;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** Traces enter the repository with their layers and sources, and come out of it the same. */
final class TraceRepositoryTest {
  @RegisterExtension static final SharedPortal PORTAL = new SharedPortal();
  @RegisterExtension final Workspace here = new Workspace();

  private static Api api;
  private static Repository repository;

  @BeforeAll
  static void addUser() {
    api = PORTAL.get().addUser("keeper", "USER").api();
    repository = new Repository(api);
  }

  @Test
  void keepsEveryFieldAndHarvestsTheExecutionLayer() {
    Map<String, String> all = new HashMap<>(Map.of("own-key", "=1+1"));
    Stream.of(Field.values()).forEach(field -> all.put(field.key(), "the " + field.label()));
    TraceView trace =
        repository
            .send(Map.of("files", repository.files("a.json", chrome("solve", 3)), "metadata", all))
            .get(0);

    assertThat(trace.metadata()).isEqualTo(all);
    assertThat(trace.visibility()).isEqualTo(PRIVATE);
    assertThat(trace.execution())
        .extracting("format", "ranks", "seconds", "calls", "mpiShare", "topRegion")
        .containsExactly("chrome", 3, 1.0, 6L, 0.25, "solve");

    long file =
        api.file("x", api.get("/traces/" + trace.id() + "/metadata").expect(200).bytes()).upload();
    TraceView next =
        repository
            .send(
                Map.of(
                    "files",
                    repository.files("b.json", chrome("solve", 1)),
                    "metadataFile",
                    file,
                    "metadata",
                    Map.of("Name", "=next()")))
            .get(0);
    all.put("name", "=next()");
    assertThat(next.metadata()).isEqualTo(all);
    assertThat(next.experiment()).isEqualTo(trace.experiment());
    assertThat(api.get("/traces.csv?id=" + next.id()).expect(200).text())
        .contains("'=next()", "the Cache size");
  }

  @Test
  void reusesASavedLayerAndCorrectsEarlierTracesOnlyWhenAsked() {
    Map<String, String> system = Map.of("system", "Lumière", "clock", "2 GHz", "cache", "32 MB");
    repository.send(
        Map.of(
            "files",
            repository.files("a.json", chrome("a", 1)),
            "metadata",
            system,
            "save",
            List.of("system")));
    long trace = repository.add(chrome("b", 1), PRIVATE, "system=lumiere", "cache=1 MB");
    assertThat(repository.get(trace).metadata())
        .containsEntry("clock", "2 GHz")
        .containsEntry("cache", "1 MB");

    String saved =
        "/descriptions/"
            + api.get("/descriptions")
                .json(200)
                .valueStream()
                .filter(one -> one.get("name").asString().equals("Lumière"))
                .findAny()
                .orElseThrow()
                .get("id");
    api.put(
            saved,
            Map.of(
                "fields",
                Map.of("system", "Lumière", "clock", "3 GHz", "cache", "64 MB"),
                "corrects",
                true))
        .expect(200);
    api.put(saved, Map.of("fields", Map.of("system", "Lumière", "clock", "4 GHz"))).expect(200);
    assertThat(repository.get(trace).metadata())
        .containsEntry("clock", "3 GHz")
        .containsEntry("cache", "1 MB");
  }

  @Test
  void storesIdenticalFilesOnceAndUntilTheLastTraceGoes() throws IOException {
    String content = chrome("twins", 2);
    long before = repository.usedBytes();
    long first = repository.add(content, PRIVATE);
    long second = repository.add(content, PRIVATE);
    assertThat(repository.usedBytes()).isEqualTo(before + content.length());
    assertThat(copiesOf(content)).isOne();

    api.call("DELETE", "/traces/" + first, null).expect(204);
    assertThat(api.get("/traces/" + second + "/file").expect(200).text()).isEqualTo(content);
    api.call("DELETE", "/traces/" + second, null).expect(204);
    assertThat(repository.usedBytes()).isEqualTo(before);
  }

  @Test
  void givesADamagedFileItsCauseAndNoFigures() throws IOException {
    String whole = chrome("work", 200);
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
      out.write(whole.getBytes(UTF_8));
    }
    List<TraceView> traces =
        repository.send(
            Map.of(
                "files",
                repository.files(
                    "cut.json", whole.substring(0, whole.length() - 20),
                    "cut.json.gz", Arrays.copyOf(packed.toByteArray(), packed.size() / 2),
                    "empty.trace", "",
                    "good.json.gz", packed.toByteArray())));

    assertThat(traces)
        .extracting(TraceView::state)
        .containsExactly(TraceState.FAILED, TraceState.FAILED, TraceState.FAILED, TraceState.READY);
    assertThat(traces.get(0).detail()).contains("line 400");
    for (TraceView trace : traces.subList(0, 3)) {
      assertThat(trace.detail())
          .startsWith(trace.file())
          .doesNotContain(PORTAL.get().data().toString());
      assertThat(trace.execution()).isNull();
      api.get("/traces/" + trace.id() + "/profile").refused(409, trace.detail());
      assertThat(api.get("/traces/" + trace.id() + "/file").expect(200).bytes())
          .hasSize((int) trace.bytes());
    }
    api.post("/traces/" + traces.get(0).id() + "/retry", null).expect(200);
    assertThat(repository.await(traces.get(0).id())).isEqualTo(traces.get(0));
  }

  @Test
  void refusesABadRequestWholeAndMakesARepeatedOneOnce() {
    List<TraceRequest.File> good =
        repository.files("a.json", chrome("a", 1), "b.json", chrome("b", 1));
    List<TraceRequest.File> bad = new ArrayList<>(good);
    bad.addAll(repository.files("b.json.meta", "system = x\r\njust words\r\n"));
    api.post("/traces", Map.of("files", bad)).refused(400, "b.json.meta, line 2");
    api.post(
            "/traces",
            Map.of("files", List.of(Map.of("upload", good.get(0).upload(), "path", "../a.json"))))
        .refused(400, "../a.json");

    Object request = Map.of("files", good, "metadata", Map.of("keywords", "once"));
    for (int i = 0; i < 2; i++) {
      assertThat(
              api.call("POST", "/traces", request, "Idempotency-Key", "k")
                  .as(201, TraceRequest.Added.class)
                  .traces())
          .hasSize(2);
    }
    assertThat(repository.found("where=keywords:once")).hasSize(2);
  }

  @Test
  void importsAFolderAndItsOwnArchiveOfItByCommand() throws IOException {
    here.write(
        "runs/gridspan.meta",
        "\uFEFFexperiment = batch\r\n[system]\r\nname = Hawk\r\n[sources]\r\nsrc\r\n");
    here.write("runs/src/main.c", "int main;");
    here.write("runs/small.json", chrome("small", 2));
    here.write("runs/large/run é.json", chrome("large", 4));
    here.write("runs/large/run é.json.meta", "problem size: 1024");
    here.write("runs/notes.txt", "no trace");

    Result upload = gridspan("upload", "runs", "--meta", "domain=flow").succeeded();
    assertThat(upload.err()).contains("left out", "notes.txt");
    List<TraceView> traces =
        upload.out().lines().map(id -> repository.get(Long.parseLong(id))).toList();
    Map<String, String> common = Map.of("experiment", "batch", "system", "Hawk", "domain", "flow");
    assertThat(traces)
        .extracting(TraceView::name)
        .containsExactly("large/run é.json", "small.json");
    assertThat(traces.get(0).metadata())
        .containsAllEntriesOf(common)
        .containsEntry("problem-size", "1024");
    assertThat(traces.get(1).metadata())
        .containsAllEntriesOf(common)
        .doesNotContainKey("problem-size");

    JsonNode found =
        Api.JSON.readTree(
            gridspan("search", "batch", "flow", "--ranks", "3..", "--json").succeeded().out());
    assertThat(found.valueStream().map(trace -> trace.get("id").asLong()))
        .containsExactly(traces.get(0).id());

    gridspan("download", "--in", traces.get(0).experiment(), "--out", "all.zip").succeeded();
    List<TraceView> again =
        repository.send(
            Map.of("files", repository.files("all.zip", Files.readAllBytes(here.path("all.zip")))));
    assertThat(again)
        .extracting(TraceView::metadata, TraceView::execution)
        .containsExactlyInAnyOrderElementsOf(
            traces.stream().map(t -> Tuple.tuple(t.metadata(), t.execution())).toList());
    assertThat(api.get("/traces/" + again.get(0).id() + "/source?path=main.c").expect(200).text())
        .isEqualTo("int main;");
  }

  @Test
  @Tag("long")
  void takesOtf2AsAFolderAnAnchorOrAnArchive() {
    here.write("run.json", chrome("work", 3));
    gridspan("convert", "run.json", "--to", "otf2", "--out", "run").succeeded();
    here.command("tar", "czf", "run.tar.gz", "run").run().succeeded();
    String id = gridspan("upload", "run").succeeded().out().strip();
    gridspan("download", id, "--out", "back.zip").succeeded();
    TraceView.Execution expected = repository.get(Long.parseLong(id)).execution();
    assertThat(expected).extracting("format", "ranks", "calls").containsExactly("otf2", 3, 6L);

    for (String path : List.of("run/traces.otf2", "run.tar.gz", "back.zip")) {
      long same = Long.parseLong(gridspan("upload", path).succeeded().out().strip());
      assertThat(repository.get(same).execution()).as(path).isEqualTo(expected);
    }
  }

  @Test
  @Tag("long")
  void commandsNameWhatIsWrong() {
    here.write("cut.json", chrome("work", 2).substring(0, 100));
    here.write("good.json", chrome("work", 2));
    here.write("bad.meta", "[machine]");
    gridspan("upload", "cut.json").failedSaying("cut.json", "without figures");
    gridspan("upload", "none.json").failedSaying("none.json", "no such file");
    gridspan("upload", "good.json", "--meta-file", "bad.meta").failedSaying("bad.meta, line 1");
    gridspan("upload", "good.json", "--meta", "system").exitedWith(2).failedSaying("KEY=VALUE");
    gridspan("search", "--ranks", "many").exitedWith(2).failedSaying("'many'");
    gridspan("download", 999_999_999).failedSaying("no trace 999999999");
    long id = repository.add(chrome("other", 1), PRIVATE);
    gridspan("download", id, "--out", "good.json").failedSaying("--force");
    assertThat(here.read("good.json")).isEqualTo(chrome("work", 2));
  }

  private Result gridspan(Object... words) {
    return api.into(here.gridspan("trace").add(words)).run();
  }

  private long copiesOf(String content) throws IOException {
    try (Stream<Path> files = Files.walk(PORTAL.get().file("store"))) {
      return files
          .filter(file -> file.toFile().length() == content.length() && Files.isRegularFile(file))
          .filter(file -> here.read(file.toString()).equals(content))
          .count();
    }
  }
}
