package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.tests.support.Await;
import io.gridspan.tests.support.Command;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.function.UnaryOperator;

/** A portal started by {@code gridspan up}, with its data in a test's folder. */
public final class Portal {
  /** Half of a short-lived Java's processor time goes to an optimising compiler that never pays. */
  private static final String QUICK_COMPILER = "-XX:TieredStopAtLevel=1";

  private final Workspace work;
  private final int port = Workspace.freePort();
  private UnaryOperator<Command> adjustment = command -> command;
  private UnaryOperator<Command> tuning = command -> command;
  private Running process;

  /** Not yet started. The settings are lines of portal.conf. It stops when the test ends. */
  public Portal(Workspace work, String... settings) {
    this.work = work;
    work.write("data/portal.conf", String.join("\n", settings));
    work.atEnd(this::stop);
  }

  public static Portal start(Workspace work, String... settings) {
    return new Portal(work, settings).start();
  }

  /** Changes the command, as by {@link Command#behind}, for every start. */
  public Portal adjusted(UnaryOperator<Command> change) {
    adjustment = change;
    return this;
  }

  /** Tunes it and its sites for a short life. It hashes passwords slowly. Not for benchmarks. */
  public Portal brief() {
    return brief(QUICK_COMPILER);
  }

  /** As {@link #brief()}, with other options for the portal's own Java. */
  Portal brief(String javaOptions) {
    tuning = command -> briefAgent(command).env("GRIDSPAN_PORTAL_JAVA_OPTIONS", javaOptions);
    return this;
  }

  /** Tunes the agents that this command starts, and their supervisors, for a short life. */
  static Command briefAgent(Command command) {
    return command.env("GRIDSPAN_JAVA_OPTIONS", QUICK_COMPILER);
  }

  /** Also starts it again, on the same port and data. */
  public Portal start() {
    Command up = tuning.apply(work.gridspan("up", "--port", port, "--data", data()));
    process = adjustment.apply(up).start();
    process.await("The portal is at ");
    assertThat(Await.until(Duration.ofSeconds(60), () -> Files.exists(file("admin-token"))))
        .as("admin-token is written")
        .isTrue();
    return this;
  }

  /** As kill -9. */
  public void kill() {
    process.handle().destroyForcibly();
    process.finish().exitedWith(137);
  }

  public void stop() {
    if (process != null) {
      process.handle().destroy();
      process.finish();
    }
  }

  public Running process() {
    return process;
  }

  public int port() {
    return port;
  }

  public String url() {
    return "http://127.0.0.1:" + port;
  }

  public Path data() {
    return work.path("data");
  }

  public Path file(String name) {
    return data().resolve(name);
  }

  public Api admin() {
    return new Api(url(), work.read("data/admin-token").strip());
  }

  /** Adds an account, and sets its password as its holder would. */
  public Account addUser(String name, String role) {
    String link =
        admin()
            .post("/users", Map.of("name", name, "role", role, "email", name + "@example.org"))
            .json(201)
            .get("link")
            .asString();
    Account account = new Account(name, "password of " + name, null);
    Api browser = Api.browser(url());
    browser.submitForm(link.substring(url().length()), "/welcome", account.form(link)).expect(302);
    String token =
        browser.post("/tokens", Map.of("label", "test")).json(201).get("token").asString();
    return new Account(name, account.password(), new Api(url(), token));
  }

  /** A user, and the API as that user. */
  public record Account(String name, String password, Api api) {
    private Map<String, String> form(String link) {
      String token = link.substring(link.indexOf("token=") + 6);
      return Map.of("token", token, "password", password, "again", password);
    }
  }

  /** A connection to the embedded database. */
  public Connection database() throws SQLException {
    String databasePort = work.read("data/postgres/postmaster.pid").lines().toList().get(3);
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:" + databasePort + "/postgres",
        "gridspan",
        work.read("data/postgres-password").strip());
  }
}
