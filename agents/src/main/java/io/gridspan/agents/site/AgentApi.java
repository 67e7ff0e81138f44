package io.gridspan.agents.site;

import io.gridspan.agents.http.PortalClient;
import io.gridspan.core.agent.Enrolment;
import io.gridspan.core.agent.Orders;
import io.gridspan.core.agent.Poll;
import io.gridspan.core.agent.Report;
import io.gridspan.core.agent.Stored;
import io.gridspan.core.agent.Task;
import io.gridspan.core.job.OutputKind;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;

/** The requests of docs/agent-protocol.md. */
final class AgentApi {
  private static final String ROOT = "/agent/v1/";

  private final PortalClient portal;

  AgentApi(String url, String credential) {
    portal = new PortalClient(url, credential);
  }

  /** An IPv6 address comes without its brackets. */
  String url() {
    return portal.url().toString();
  }

  void enrol(Enrolment enrolment) throws IOException {
    portal.call(
        "POST", ROOT + "enrolment", PortalClient.Body.json(enrolment), Enrolment.Accepted.class);
  }

  Orders orders(Poll poll) throws IOException {
    return portal.call("POST", ROOT + "orders", PortalClient.Body.json(poll), Orders.class);
  }

  Task claim(String part, String claim) throws IOException {
    return portal.call(
        "PUT", path(part, "claims/" + claim), PortalClient.Body.bytes(0, out -> {}), Task.class);
  }

  InputStream input(String part, String sha256, long offset) throws IOException {
    return portal.open(
        "GET",
        path(part, "inputs/" + PortalClient.encode(sha256)),
        null,
        offset == 0 ? Map.of() : Map.of("Range", "bytes=" + offset + "-"));
  }

  /** Returns how much of the stream the portal has. */
  long output(String part, OutputKind kind, long offset, byte[] piece) throws IOException {
    return portal
        .call(
            "PUT",
            path(part, "output/" + kind + "?offset=" + offset),
            PortalClient.Body.bytes(piece.length, out -> out.write(piece)),
            Stored.class)
        .bytes();
  }

  void result(String part, String name, boolean executable, PortalClient.Body file)
      throws IOException {
    put(
        path(part, "results?path=" + PortalClient.encode(name) + "&executable=" + executable),
        file);
  }

  void trace(String part, String libraries, PortalClient.Body zip) throws IOException {
    put(path(part, "trace?libraries=" + PortalClient.encode(libraries)), zip);
  }

  void report(String part, Report report) throws IOException {
    put(path(part, "report"), PortalClient.Body.json(report));
  }

  private void put(String path, PortalClient.Body body) throws IOException {
    portal.open("PUT", path, body, Map.of()).close();
  }

  private static String path(String part, String rest) {
    return ROOT + "parts/" + part + "/" + rest;
  }
}
