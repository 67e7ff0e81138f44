package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.api.JobView;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** Logins, tokens, sessions and grants. */
class PeopleTest {
  @RegisterExtension static final SharedPortal PORTAL = new SharedPortal();

  private final Portal portal = PORTAL.get();
  private final Api admin = portal.admin();

  @Test
  void throttlesWrongPasswordsForThatNameAlone() {
    Portal.Account victim = portal.addUser("guessed", "USER");
    Portal.Account other = portal.addUser("bystander", "USER");
    Api browser = Api.browser(portal.url());
    for (int guess = 0; guess < 5; guess++) {
      browser.logIn("Guessed", "guess " + guess).expect(401);
    }
    browser.logIn(victim.name(), victim.password()).expect(429);
    browser.get("/me").expect(401);
    browser.logIn(other.name().toUpperCase(Locale.ROOT), other.password()).expect(302);
    assertThat(browser.get("/me").json(200).get("name").asString()).isEqualTo(other.name());
  }

  @Test
  void storesNoSecretAsItIs() throws SQLException {
    Portal.Account user = portal.addUser("hashed", "USER");
    String everything =
        "select (select string_agg(u::text, '') from users u)"
            + " || (select string_agg(t::text, '') from tokens t)";
    try (Connection database = portal.database();
        ResultSet rows = database.createStatement().executeQuery(everything)) {
      assertThat(rows.next()).isTrue();
      assertThat(rows.getString(1))
          .contains("{pbkdf2}")
          .doesNotContain(user.password(), user.api().token(), admin.token());
    }
  }

  @Test
  void wantsACsrfTokenWithASessionAndEndsSessionsWithThePassword() {
    Portal.Account user = portal.addUser("browsing", "USER");
    Api browser = Api.browser(portal.url());
    assertThat(browser.logIn(user.name(), user.password()).header("Set-Cookie"))
        .contains("HttpOnly", "SameSite=Lax");
    Map<String, String> token = Map.of("label", "laptop");
    browser.send("POST", "/api/v1/tokens", token).refused(403, "load it again");
    browser.send("POST", "/api/v1/tokens", token, "Authorization", "Bearer x").expect(401);
    browser.post("/tokens", token).expect(201);

    Api api = user.api();
    api.put("/me/password", Map.of("current", "wrong", "password", "a new password")).expect(403);
    api.put("/me/password", Map.of("current", user.password(), "password", "short"))
        .refused(400, "10 characters");
    api.put("/me/password", Map.of("current", user.password(), "password", "a new password"))
        .expect(204);
    browser.get("/me").expect(401);
    browser.logIn(user.name(), "a new password").expect(302);
  }

  @Test
  void takesALinkOnce() {
    String link = admin.post("/users", Map.of("name", "invited")).json(201).get("link").asString();
    admin.post("/users", Map.of("name", "INVITED")).refused(409, "already");
    String page = link.substring(portal.url().length());
    Map<String, String> form =
        Map.of("token", link.split("=")[1], "password", "long enough", "again", "long enough");
    Api.browser(portal.url()).submitForm(page, "/welcome", form).expect(302);
    Api late = Api.browser(portal.url());
    late.submitForm("/login", "/welcome", form).expect(404);
    late.get("/me").expect(401);
  }

  @Test
  void revokesDemotesAndDisablesAtOnce() {
    Portal.Account user = portal.addUser("fading", "USER");
    JsonNode issued = user.api().post("/tokens", Map.of("label", "spare")).json(201);
    Api spare = new Api(portal.url(), issued.get("token").asString());
    spare.get("/me").expect(200);
    user.api().call("DELETE", "/tokens/" + issued.get("id"), null).expect(204);
    spare.get("/me").refused(401, "revoked");

    Api browser = Api.browser(portal.url());
    browser.logIn(user.name(), user.password()).expect(302);
    admin.call("PATCH", "/users/fading", Map.of("role", "guest")).expect(200);
    browser.post("/uploads", new byte[1]).refused(403, "guests");
    admin.call("PATCH", "/users/fading", Map.of("disabled", true)).expect(200);
    browser.get("/me").expect(401);
    user.api().get("/me").expect(401);
    browser.logIn(user.name(), user.password()).expect(401);
    admin.call("PATCH", "/users/admin", Map.of("role", "USER")).refused(409, "yourself");
  }

  @Test
  void keepsASitePersonalUntilItIsGrantedAndThenNeedsItsSandbox() {
    Api owner = portal.addUser("lender", "USER").api();
    Api friend = portal.addUser("borrower", "USER").api();
    ScriptedSite site = ScriptedSite.online(owner);
    Object job = Api.request(site.name + ":1", "program", "x");
    friend.post("/jobs", job).expect(404);
    admin.post("/jobs", job).refused(403, "is personal");

    owner.put("/sites/" + site.name + "/grants/borrower", null).expect(200);
    long id = friend.post("/jobs", job).as(201, JobView.class).id();
    assertThat(site.claim(id).task().mustConfine()).isTrue();
    assertThat(friend.get("/sites/" + site.name).json(200).get("settings").isNull()).isTrue();
    owner.get("/jobs/" + id).expect(404);

    site.sandboxProblem = "bwrap was not found";
    site.orders("");
    friend.post("/jobs", job).refused(403, "only its owner", "bwrap was not found");
    id = owner.post("/jobs", job).as(201, JobView.class).id();
    assertThat(site.claim(id).task().mustConfine()).isFalse();
  }
}
