package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import io.gridspan.core.agent.PartState;
import io.gridspan.core.agent.Report;
import io.gridspan.tests.support.Await;
import io.gridspan.tests.support.Command;
import io.gridspan.tests.support.Result;
import io.gridspan.tests.support.Workspace;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The settings of a real installation: another PostgreSQL, HTTPS, a public address and SMTP. */
class InstallationTest {
  @RegisterExtension static final SharedPortal PORTAL = new SharedPortal();
  @RegisterExtension final Workspace work = new Workspace();
  @RegisterExtension final Workspace other = new Workspace();

  @Test
  @Tag("long")
  void sendsMailThroughSmtpEvenIfTheServerAndTheDatabaseWereAway() throws Exception {
    int smtpPort = Workspace.freePort();
    Portal portal =
        new Portal(
                work,
                "local-sites =",
                "database.programs = bundled",
                "public-url = http://grid.example.org/",
                "mail.host = 127.0.0.1",
                "mail.port = " + smtpPort,
                "mail.security = none",
                "mail.user = portal",
                "mail.password = s3cret ${of} mail",
                "mail.from = grid@example.org")
            .brief()
            .start();
    Api api = portal.admin();
    api.put("/me/email", Map.of("email", "a@example.org\r\nBcc: b@example.org")).expect(400);
    api.put("/me/email", Map.of("email", "owner@example.org")).expect(200);
    ScriptedSite site = ScriptedSite.online(api);
    String one = site.name + ":1";
    for (String wish : List.of("NEVER", "FAILURE", "ALWAYS")) {
      ScriptedSite.Claimed part =
          site.claim(api.submit(one, "program", "x", "name", "caf\u00e9", "mail", wish));
      part.report(PartState.READY);
      part.succeed();
    }
    site.claim(api.submit(one, "program", "solver", "mail", "FAILURE"))
        .end(Report.Cause.FAILED, 7, "rank 0 crashed");
    portal.process().await("cannot send mail to owner@example.org");

    long postgres = Long.parseLong(work.read("data/postgres/postmaster.pid").split("\n")[0]);
    ProcessHandle.of(postgres).orElseThrow().destroyForcibly();
    portal.process().await("PostgreSQL ended with status 137");
    assertThat(Await.until(Duration.ofSeconds(90), () -> api.get("/jobs").status() == 200))
        .isTrue();

    GreenMail smtp = new GreenMail(new ServerSetup(smtpPort, "127.0.0.1", "smtp"));
    smtp.setUser("grid@example.org", "portal", "s3cret ${of} mail");
    smtp.start();
    work.atEnd(smtp::stop);
    assertThat(smtp.waitForIncomingEmail(120_000, 2)).isTrue();
    Await.until(Duration.ofSeconds(60), () -> metrics(api).contains("gridspan_mail_waiting 0"));
    assertThat(metrics(api)).contains("gridspan_mail_waiting 0", "gridspan_jobs{state=\"QUEUED\"}");
    Map<String, String> letters = new TreeMap<>();
    for (MimeMessage letter : smtp.getReceivedMessages()) {
      assertThat(letter.getHeader("To")).containsExactly("owner@example.org");
      assertThat(letters.put(letter.getSubject(), (String) letter.getContent())).isNull();
    }
    assertThat(letters)
        .containsOnlyKeys("gridspan job 3 succeeded: caf\u00e9", "gridspan job 4 failed: solver");
    assertThat(letters.get("gridspan job 4 failed: solver"))
        .contains("rank 0 crashed", "Exit status: 7", "http://grid.example.org/jobs/4");

    work.gridspan("up", "--port", 0, "--data", portal.data()).run().failedSaying("another portal");
    assertThat(portal.file("admin-token")).exists();
    portal.stop();
    assertThat(portal.process().finish().both()).doesNotContain("s3cret", api.token());
  }

  @Test
  @Tag("long")
  void servesHttpsFromAnExternalDatabase() throws Exception {
    Portal host = PORTAL.get();
    String url;
    try (Connection database = host.database();
        Statement sql = database.createStatement()) {
      sql.execute("create role centre login password 'p${w}d'");
      sql.execute("create database centre owner centre");
      url = database.getMetaData().getURL().replaceFirst("postgres$", "centre");
      try (ResultSet row = sql.executeQuery("select current_setting('fsync')")) {
        assertThat(row.next() && row.getString(1).equals("on")).isTrue();
      }
    }
    assertThatThrownBy(() -> DriverManager.getConnection(url, "gridspan", "guess"))
        .hasMessageContaining("password authentication failed");
    work.command("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", 1)
        .add("-subj", "/CN=localhost", "-keyout", "key.pem", "-out", "cert.pem")
        .run()
        .succeeded();
    String[] settings = {
      "database.url = " + url,
      "database.user = centre",
      "local-sites = here",
      "https.certificate = " + work.path("cert.pem"),
      "https.key = " + work.path("key.pem")
    };
    Portal portal =
        new Portal(work, settings)
            .brief()
            .adjusted(command -> command.env("GRIDSPAN_DATABASE_PASSWORD", "p${w}d"))
            .start();
    assertThat(portal.file("postgres")).doesNotExist();
    work.write("header", "Authorization: Bearer " + portal.admin().token());
    Result site =
        work.command("curl", "-sS", "--noproxy", "*", "--cacert", "cert.pem", "-H", "@header")
            .add("https://localhost:" + portal.port() + "/api/v1/sites/here")
            .run();
    assertThat(site.succeeded().out()).contains("\"online\":true");

    other.write("data/portal.conf", String.join("\n", settings));
    Command second = other.gridspan("up", "--port", 0, "--data", "data");
    second.run().failedSaying("cannot connect to the database");
    second
        .env("GRIDSPAN_DATABASE_PASSWORD", "p${w}d")
        .run()
        .failedSaying("another portal is using");
  }

  @Test
  void namesTheCauseWhenItCannotStart() throws IOException {
    work.gridspan("up", "--port", "eighty").run().exitedWith(2).failedSaying("--port");
    work.write("typo/portal.conf", "# mail\r\nmail.hots = relay\r\n");
    work.gridspan("up", "--data", "typo").run().failedSaying("portal.conf", "line 2", "mail.host");
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      work.gridspan("up", "--data", "data", "--port", taken.getLocalPort())
          .run()
          .failedSaying("cannot listen on 127.0.0.1:" + taken.getLocalPort());
    }
  }

  private static String metrics(Api api) {
    return api.send("GET", "/actuator/prometheus", null).expect(200).text();
  }
}
