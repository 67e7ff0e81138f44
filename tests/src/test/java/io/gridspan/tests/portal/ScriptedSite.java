package io.gridspan.tests.portal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.agent.Enrolment;
import io.gridspan.core.agent.Machine;
import io.gridspan.core.agent.Orders;
import io.gridspan.core.agent.PartState;
import io.gridspan.core.agent.Poll;
import io.gridspan.core.agent.Report;
import io.gridspan.core.agent.Stored;
import io.gridspan.core.agent.Task;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Speaks the agent protocol one request at a time, so that a test chooses what the portal hears.
 */
final class ScriptedSite {
  private static final AtomicInteger COUNT = new AtomicInteger();

  /** A portal's first build for portable nodes compiles their runtime too. */
  private static final Duration PATIENCE = Duration.ofSeconds(180);

  final String name = "scripted" + COUNT.incrementAndGet();
  final Api agent;
  String sandboxProblem = "";

  ScriptedSite(Api owner) {
    String token = owner.post("/sites", Map.of("name", name)).json(201).get("token").asString();
    agent = new Api(owner.url(), UUID.randomUUID().toString());
    enrol(token).expect(200);
  }

  static ScriptedSite online(Api owner) {
    ScriptedSite site = new ScriptedSite(owner);
    site.orders("");
    return site;
  }

  Answer enrol(String token) {
    return agent.send("POST", "/agent/v1/enrolment", new Enrolment(token, name, agent.token()));
  }

  Answer poll(String known) {
    List<Machine.InstalledMpi> mpis = List.of(new Machine.InstalledMpi("mpich", "MPICH 4"));
    Machine machine = new Machine("host", "0", 4, 1 << 30, mpis, sandboxProblem, List.of(), "");
    return agent.send("POST", "/agent/v1/orders", new Poll(known, machine, 0.5, 1 << 20));
  }

  Orders orders(String known) {
    return poll(known).as(200, Orders.class);
  }

  /** Waits as an agent does. */
  Orders.Order await(long job, Orders.Phase phase) {
    String known = "";
    for (long startNs = System.nanoTime(); System.nanoTime() - startNs < PATIENCE.toNanos(); ) {
      Orders orders = orders(known);
      for (Orders.Order order : orders.parts()) {
        if (order.job() == job && order.phase() == phase) {
          return order;
        }
      }
      known = orders.version();
    }
    throw new AssertionError(name + " got no " + phase + " for job " + job + ": " + orders(""));
  }

  Claimed claim(long job) {
    return claim(job, Orders.Phase.PREPARE);
  }

  Claimed claim(long job, Orders.Phase phase) {
    String part = "/agent/v1/parts/" + await(job, phase).part();
    return new Claimed(
        agent, part, agent.send("PUT", part + "/claims/c1", null).as(200, Task.class));
  }

  record Claimed(Api agent, String path, Task task) {
    Answer put(String rest, Object body) {
      return agent.send("PUT", path + rest, body);
    }

    void report(PartState state) {
      put("/report", new Report(state, "", "", 4000, List.of(), null)).expect(204);
    }

    void end(Report.Cause cause, int status, String message) {
      Report.Ending ending = new Report.Ending(cause, status, message);
      put("/report", new Report(PartState.ENDED, "", "", 0, List.of(), ending)).expect(204);
    }

    void succeed() {
      end(Report.Cause.SUCCEEDED, 0, "");
    }

    long write(long offset, byte[] bytes) {
      return put("/output/STDOUT?offset=" + offset, bytes).as(200, Stored.class).bytes();
    }

    Answer result(String name, byte[] content) {
      return put("/results?path=" + URLEncoder.encode(name, UTF_8), content);
    }
  }
}
