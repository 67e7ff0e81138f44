package io.gridspan.tests.portal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.api.InvitationView;
import io.gridspan.core.api.JobRequest;
import io.gridspan.core.api.JobState;
import io.gridspan.core.api.JobView;
import io.gridspan.core.api.UploadView;
import io.gridspan.core.job.Site;
import io.gridspan.tests.support.Await;
import io.gridspan.tests.support.Command;
import java.net.CookieManager;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Calls a portal with a token, or with a browser's cookies. Short paths start at /api/v1. */
public final class Api {
  static final JsonMapper JSON = JsonMapper.builder().build();
  private static final Duration PATIENCE = Duration.ofSeconds(180);
  private static final Pattern CSRF = Pattern.compile("name=\"_csrf\" (?:value|content)=\"(.+?)\"");

  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .cookieHandler(new CookieManager())
          .build();
  private final String url;
  private final String token;

  public Api(String url, String token) {
    this.url = url;
    this.token = token;
  }

  /** Has no token, and keeps cookies. */
  public static Api browser(String url) {
    return new Api(url, "");
  }

  public String url() {
    return url;
  }

  public String token() {
    return token;
  }

  /** Gives a gridspan command this portal and token. */
  public Command into(Command command) {
    return command.env("GRIDSPAN_URL", url).env("GRIDSPAN_TOKEN", token);
  }

  public Answer get(String path) {
    return call("GET", path, null);
  }

  public Answer post(String path, Object body) {
    return call("POST", path, body);
  }

  public Answer put(String path, Object body) {
    return call("PUT", path, body);
  }

  /** A browser sends its CSRF token along. */
  public Answer call(String method, String path, Object body, String... headers) {
    List<String> all = new ArrayList<>(List.of(headers));
    if (token.isEmpty() && !method.equals("GET")) {
      all.addAll(List.of("X-CSRF-TOKEN", csrf("/account")));
    }
    return send(method, "/api/v1" + path, body, all.toArray(String[]::new));
  }

  /**
   * Any request.
   *
   * @param body bytes go as they are, a string as the text of JSON, anything else in JSON
   */
  public Answer send(String method, String wholePath, Object body, String... headers) {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + wholePath));
    if (body == null) {
      request.method(method, HttpRequest.BodyPublishers.noBody());
    } else if (body instanceof byte[] bytes) {
      request.method(method, HttpRequest.BodyPublishers.ofByteArray(bytes));
    } else {
      String json = body instanceof String text ? text : JSON.writeValueAsString(body);
      request.method(method, HttpRequest.BodyPublishers.ofString(json));
      request.header("Content-Type", "application/json");
    }
    if (!token.isEmpty()) {
      request.header("Authorization", "Bearer " + token);
    }
    if (headers.length > 0) {
      request.headers(headers);
    }
    return new Answer(
        http.sendAsync(request.timeout(PATIENCE).build(), HttpResponse.BodyHandlers.ofByteArray())
            .join());
  }

  /** Loads a page, and posts a form with that page's CSRF token. */
  public Answer submitForm(String page, String action, Map<String, String> fields) {
    StringBuilder form = new StringBuilder("_csrf=" + csrf(page));
    fields.forEach(
        (name, value) -> form.append("&" + name + "=" + URLEncoder.encode(value, UTF_8)));
    byte[] body = form.toString().getBytes(UTF_8);
    return send("POST", action, body, "Content-Type", "application/x-www-form-urlencoded");
  }

  public Answer logIn(String name, String password) {
    return submitForm("/login", "/login", Map.of("name", name, "password", password));
  }

  /** Uploads a file, and returns its entry for the "files" of a job. */
  public JobRequest.FileRequest file(String path, byte[] content) {
    long upload = post("/uploads", content).as(201, UploadView.class).id();
    return new JobRequest.FileRequest(upload, path, false, false);
  }

  public JobRequest.FileRequest file(String path, String text) {
    return file(path, text.getBytes(UTF_8));
  }

  /** The start of a job's request, for sites written as in "a:2 b:1:mpich". */
  public static Map<String, Object> request(String sites, Object... fieldsAndValues) {
    Map<String, Object> request = new LinkedHashMap<>();
    request.put(
        "sites",
        Stream.of(sites.split(" "))
            .map(Site::parse)
            .map(
                site ->
                    new JobRequest.SiteRequest(
                        site.name(), site.ranks(), site.mpi().map(m -> m.id()).orElse(""), null))
            .toList());
    for (int i = 0; i < fieldsAndValues.length; i += 2) {
      request.put((String) fieldsAndValues[i], fieldsAndValues[i + 1]);
    }
    return request;
  }

  /** Submits a {@link #request}, and returns the job's id. */
  public long submit(String sites, Object... fieldsAndValues) {
    return post("/jobs", request(sites, fieldsAndValues)).as(201, JobView.class).id();
  }

  public JobView job(long id) {
    return get("/jobs/" + id).as(200, JobView.class);
  }

  /** Fails as soon as the job ends without meeting the condition. */
  public JobView await(long id, Predicate<JobView> condition) {
    JobView[] job = new JobView[1];
    Await.sparingly(PATIENCE, () -> condition.test(job[0] = job(id)) || job[0].state().isFinal());
    assertThat(condition.test(job[0])).as("%s%n%s", job[0], log(id)).isTrue();
    return job[0];
  }

  public JobView await(long id, JobState state) {
    return await(id, job -> job.state() == state);
  }

  /** The link by which guests join an elastic job. */
  public String invitation(long id) {
    return get("/jobs/" + id + "/invitation").as(200, InvitationView.class).url();
  }

  public String log(long id) {
    return get("/jobs/" + id + "/log").expect(200).text();
  }

  /** The contents of a job's results by path. */
  public Map<String, byte[]> results(long id) {
    Map<String, byte[]> files = new TreeMap<>();
    for (JsonNode file : get("/jobs/" + id + "/results?limit=1000").json(200).get("items")) {
      byte[] content = get("/jobs/" + id + "/files/" + file.get("id")).expect(200).bytes();
      assertThat(files.put(file.get("path").asString(), content)).as("twin of %s", file).isNull();
    }
    return files;
  }

  String csrf(String page) {
    Matcher found = CSRF.matcher(send("GET", page, null).text());
    return found.find() ? found.group(1) : "none";
  }
}
