package io.gridspan.tests.portal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.agent.Report;
import io.gridspan.core.api.Visibility;
import io.gridspan.tests.support.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** Calls every route as every kind of caller, and compares the answers with routes.txt. */
class RolesTest {
  @RegisterExtension static final SharedPortal PORTAL = new SharedPortal();
  private static final Pattern ROW = Pattern.compile("((?:\\S+ +){6})([A-Z]+) +(\\S+) *(.*)");
  private static final String DELETES_GROUP =
      "DELETE.*\\{(experiment|description)}|.*\\{(experiment|description)}/delete";

  private final Portal portal = PORTAL.get();
  private final Map<String, String> things = new HashMap<>();
  private final Map<Api, String> csrfTokens = new HashMap<>();
  private Portal.Account owner;
  private ScriptedSite site;

  /** A line of routes.txt. */
  private record Row(List<String> statuses, String method, String path, String body) {}

  /** A column of routes.txt; a person has one for the token and one for the browser. */
  private record Visitor(String name, int column, Api api, Runnable logIn) {}

  @Test
  void theTableHasEveryRouteAndTheOpenApiDocumentEveryOneOfTheApi() throws IOException {
    Set<String> declared = Routes.declared();
    assertThat(declared).hasSizeGreaterThan(50);
    assertThat(rows().stream().map(row -> Routes.shape(row.method() + " " + row.path())))
        .containsAll(declared);

    List<String> documented = new ArrayList<>();
    JsonNode paths = Api.browser(portal.url()).get("/openapi.json").json(200).get("paths");
    paths.forEachEntry(
        (path, operations) ->
            operations.forEachEntry(
                (verb, operation) -> {
                  assertThat(operation.path("summary").asString()).isNotEmpty();
                  assertThat(operation.toString()).doesNotContain("\"caller\"");
                  documented.add(Routes.shape(verb.toUpperCase(Locale.ROOT) + " " + path));
                }));
    assertThat(documented)
        .containsExactlyInAnyOrderElementsOf(
            declared.stream().filter(route -> route.contains(" /api/")).toList());
  }

  @Test
  void everyRouteAnswersEveryRoleAsTheTableSays() throws IOException {
    owner = portal.addUser("role-owner", "USER");
    portal.admin().post("/users", Map.of("name", "role-subject")).expect(201);
    List<Visitor> visitors = new ArrayList<>();
    visitors.add(new Visitor("nobody", 0, Api.browser(portal.url()), () -> {}));
    visitors.add(new Visitor("another site", 1, ScriptedSite.online(owner.api()).agent, () -> {}));
    addPerson(visitors, 2, portal.addUser("role-guest", "GUEST"));
    addPerson(visitors, 3, portal.addUser("role-stranger", "USER"));
    addPerson(visitors, 4, portal.addUser("role-admin", "ADMIN"));
    addPerson(visitors, 5, owner);

    SoftAssertions all = new SoftAssertions();
    makeThings();
    makeProbe();
    makeElasticJob();
    makeTraces();
    for (Row row : rows()) {
      for (Visitor visitor : visitors) {
        boolean changes = !row.method().equals("GET");
        boolean browser = visitor.api().token().isEmpty();
        String call = row.method() + " " + row.path() + " by " + visitor.name();
        if (changes && browser && visitor.column() > 1 && !row.path().startsWith("/agent/")) {
          all.assertThat(call(row, visitor.api(), false))
              .as(call + " without CSRF")
              .isEqualTo("403");
        }
        String status = call(row, visitor.api(), changes && browser);
        all.assertThat(status).as(call).isEqualTo(row.statuses().get(visitor.column()));
        if (row.path().equals("/logout")) {
          visitor.logIn().run();
          csrfTokens.remove(visitor.api());
        } else if (status.matches("20.|302")
            && row.path().matches(".*\\{(job|site|token|upload)}.*")
            && changes) {
          makeThings();
        } else if (row.path().contains("{elastic}") && changes) {
          invite();
        } else if (row.path().contains("{doomed") && status.matches("20.|302")) {
          makeDoomed();
        } else if (status.matches("204|302")
            && (row.method() + row.path()).matches(DELETES_GROUP)) {
          makeGroups();
        }
      }
    }
    all.assertAll();
  }

  private void addPerson(List<Visitor> visitors, int column, Portal.Account account) {
    Api browser = Api.browser(portal.url());
    Runnable logIn = () -> browser.logIn(account.name(), account.password()).expect(302);
    logIn.run();
    visitors.add(new Visitor(account.name() + "'s token", column, account.api(), () -> {}));
    visitors.add(new Visitor(account.name() + "'s browser", column, browser, logIn));
  }

  /** The owner's site, with a job that has ended, and one whose part the site has claimed. */
  private void makeThings() {
    Api api = owner.api();
    if (site != null) {
      api.call("DELETE", "/sites/" + site.name, null);
    }
    site = ScriptedSite.online(api);
    long job = api.submit(site.name + ":1", "files", List.of(api.file("x.c", "int main;")));
    ScriptedSite.Claimed part = site.claim(job);
    part.result("preview.png", new byte[1]).expect(204);
    part.end(Report.Cause.STOPPED, 1, "");
    things.put("site", site.name);
    things.put("job", String.valueOf(job));
    things.put("file", api.get("/jobs/" + job + "/inputs").json(200).at("/items/0/id").toString());
    things.put("part", part.path().replaceAll(".*/", ""));
    things.put("sha256", part.task().work().files().get(0).sha256());
    things.put("upload", String.valueOf(api.file("x", "").upload()));
    things.put("token", api.post("/tokens", Map.of("label", "x")).json(201).get("id").toString());
    things.put("user", "role-subject");
    things.put("example", "hello.c");
    things.put("stream", "STDOUT");
  }

  private void makeProbe() {
    Object sites = Api.request(ScriptedSite.online(owner.api()).name + ":2");
    things.put("probe", owner.api().post("/probes", sites).json(201).get("id").toString());
    owner.api().post("/jobs/" + things.get("probe") + "/cancel", Map.of()).expect(200);
  }

  /** It stays in the queue, since its site never comes online. */
  private void makeElasticJob() {
    Api api = owner.api();
    Object files = List.of(api.file("x.c", "int main;"));
    long job = api.submit(new ScriptedSite(api).name + ":1", "elastic", true, "files", files);
    things.put("elastic", String.valueOf(job));
    things.put("index", "0");
    things.put("guest", "1");
    invite();
  }

  private void makeTraces() {
    Repository repository = new Repository(owner.api());
    long trace = repository.add(Repository.chrome("work", 2), Visibility.PRIVATE);
    Object sources = Map.of("files", repository.files("x.c", "int main;"));
    owner.api().post("/traces/" + trace + "/sources", sources).expect(200);
    things.put("trace", String.valueOf(trace));
    things.put(
        "public", String.valueOf(repository.add(Repository.chrome("work", 2), Visibility.PUBLIC)));
    things.put("note", addNote(things.get("public")));
    makeDoomed();
    makeGroups();
  }

  private void makeGroups() {
    String name = fill("{fresh}");
    Answer experiment = owner.api().post("/experiments", Map.of("name", name, "virtual", true));
    things.put("experiment", experiment.json(201).get("id").toString());
    Answer description =
        owner.api().post("/descriptions", Map.of("fields", Map.of("system", name)));
    things.put("description", description.json(201).get("id").toString());
  }

  private void makeDoomed() {
    Repository repository = new Repository(owner.api());
    things.put(
        "doomed", String.valueOf(repository.add(Repository.chrome("work", 2), Visibility.PRIVATE)));
    things.put("doomedNote", addNote(things.get("doomed")));
  }

  private String addNote(String trace) {
    Object note = Map.of("event", Map.of("region", 0, "number", 0), "description", "mine");
    return owner.api().post("/traces/" + trace + "/notes", note).json(201).get("id").toString();
  }

  private void invite() {
    Answer invitation = owner.api().put("/jobs/" + things.get("elastic") + "/invitation", Map.of());
    things.put("invitation", invitation.json(200).get("url").asString().replaceAll(".*/", ""));
  }

  /** A redirect to the login page counts as 401. */
  private String call(Row row, Api api, boolean withCsrf) {
    List<String> headers = new ArrayList<>();
    if (withCsrf) {
      headers.add("X-CSRF-TOKEN");
      headers.add(csrfTokens.computeIfAbsent(api, browser -> browser.csrf("/login")));
    }
    boolean json = row.body().startsWith("{");
    headers.addAll(
        List.of("Content-Type", json ? "application/json" : "application/x-www-form-urlencoded"));
    Answer answer =
        api.send(
            row.method(),
            fill(row.path()),
            fill(row.body()).getBytes(UTF_8),
            headers.toArray(String[]::new));
    if (!answer.header("Set-Cookie").isEmpty()) {
      csrfTokens.remove(api);
    }
    if (row.path().contains("{example}") && answer.header("Location").startsWith("/jobs/")) {
      // It would compile and run at the real sites.
      portal.admin().post(answer.header("Location") + "/cancel", Map.of());
    }
    boolean sentToLogIn =
        answer.header("Location").equals("/login") && !row.path().equals("/logout");
    return sentToLogIn ? "401" : String.valueOf(answer.status());
  }

  private String fill(String text) {
    things.put("fresh", "n" + UUID.randomUUID().toString().substring(0, 8));
    return Pattern.compile("\\{(\\w+)}")
        .matcher(text)
        .replaceAll(name -> things.get(name.group(1)));
  }

  private static List<Row> rows() throws IOException {
    return Files.readAllLines(Checkout.SOURCES.resolve("resources/routes.txt")).stream()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .map(
            line -> {
              Matcher row = ROW.matcher(line);
              assertThat(row.matches()).as(line).isTrue();
              return new Row(
                  List.of(row.group(1).split(" +")), row.group(2), row.group(3), row.group(4));
            })
        .toList();
  }
}
