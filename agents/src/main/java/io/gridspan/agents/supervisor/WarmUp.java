package io.gridspan.agents.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.agents.host.SiteEnvironment;
import io.gridspan.agents.http.Json;
import io.gridspan.agents.sandbox.Bubblewrap;
import io.gridspan.agents.sandbox.View;
import io.gridspan.agents.spool.Assignment;
import io.gridspan.agents.spool.Endings;
import io.gridspan.core.agent.Orders;
import io.gridspan.core.agent.PartState;
import io.gridspan.core.agent.Report;
import io.gridspan.core.agent.SiteSettings;
import io.gridspan.core.agent.Task;
import io.gridspan.core.job.LinkStats;
import io.gridspan.core.job.RelayTicket;
import io.gridspan.core.job.SlurmOptions;
import io.gridspan.gateway.launch.Run;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a supervisor does while it waits for a part, so that its first real steps are quick. */
public final class WarmUp {
  private WarmUp() {}

  /** Leaves nothing behind. Returns the bytes that it has read as JSON. */
  public static int run() throws IOException, InterruptedException {
    Task task = sampleTask();
    List<Object> values =
        List.of(
            new Assignment(task, List.of("/"), "", ""),
            new Orders.Order("", 0, Orders.Phase.START, "", Map.of("a", ""), "", false),
            Endings.collecting(
                Optional.of(
                    new Report(
                        PartState.READY,
                        "",
                        "",
                        0,
                        List.of(new LinkStats("a", "b", 0, 0, 0)),
                        null)),
                Endings.failed("")));
    int bytes = 0;
    for (Object value : values) {
      byte[] json = Json.write(value).getBytes(UTF_8);
      bytes += Json.read(json, value.getClass()).equals(value) ? json.length : 0;
    }
    SiteEnvironment site = SiteEnvironment.after("", SiteEnvironment.inherited());
    Run.rehearse(site.variables());
    Bubblewrap.tryOut(site, new View(List.of(), List.of(), site));
    return bytes;
  }

  private static Task sampleTask() {
    Task.Work work =
        new Task.Work(
            List.of(new Task.Input("a", "", 0, false)),
            Task.Build.NONE,
            List.of(),
            "",
            List.of(),
            Map.of(),
            "",
            0,
            "");
    Task.Meeting meeting =
        new Task.Meeting(
            "", "", new Task.Relay("", 0, new RelayTicket("", ""), List.of()), true, 0);
    return new Task(
        0,
        "",
        "a",
        List.of(new Task.Member("a", 1)),
        work,
        meeting,
        SiteSettings.DEFAULT,
        "",
        SlurmOptions.NONE,
        false,
        0,
        0,
        null,
        null);
  }
}
