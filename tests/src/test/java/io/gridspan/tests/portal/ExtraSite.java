package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.tests.support.Await;
import io.gridspan.tests.support.Command;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.time.Duration;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A site that a test adds to a portal, with its agent in the test's folder. */
final class ExtraSite {
  private final Workspace here;
  private final Api api;
  private final String name;
  private final String token;

  ExtraSite(Workspace here, Api api, String name) {
    this.here = here;
    this.api = api;
    this.name = name;
    token = api.post("/sites", Map.of("name", name)).json(201).get("token").asString();
  }

  String token() {
    return token;
  }

  /** Has neither an address nor a token yet. */
  Command agent(String folder) {
    return Portal.briefAgent(here.gridspan("agent", "--dir", folder));
  }

  /** Enrols with the one-time token. */
  Running start() {
    return start(agent(name).env("GRIDSPAN_URL", api.url()).env("GRIDSPAN_TOKEN", token));
  }

  Running start(Command command) {
    Running agent = command.start();
    here.atEnd(() -> agent.handle().destroy());
    agent.await("site " + name + " is online");
    return agent;
  }

  void configure(Map<String, Object> settings) {
    assertThat(api.put("/sites/" + name + "/settings", settings).status()).isBetween(200, 204);
  }

  /** Waits until the agent's description of its machine holds the text. */
  JsonNode awaitMachine(String text) {
    Await.until(Duration.ofSeconds(60), () -> machine().toString().contains(text));
    assertThat(machine().toString()).contains(text);
    return machine();
  }

  private JsonNode machine() {
    return api.get("/sites/" + name).json(200).path("machine");
  }
}
