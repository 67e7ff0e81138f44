package io.gridspan.agents.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.agents.client.JobApi;
import io.gridspan.agents.client.JobLog;
import io.gridspan.agents.client.JobSummary;
import io.gridspan.agents.client.Terminal;
import io.gridspan.agents.http.PortalClient;
import io.gridspan.core.Daemons;
import io.gridspan.core.api.JobView;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Goes through a submission, so that {@link Rehearsal} archives the classes for HTTP and JSON,
 * whose loading would be half of such a command's time. A socket of its own plays the portal.
 */
final class ClientRehearsal {
  private static final String JOB =
      """
      {"id": 1, "name": "", "owner": "", "state": "SUCCEEDED", "detail": "", "exitStatus": 0,
       "submitted": "2000-01-01T00:00:00.1Z", "request": {"sites": [{"site": "a", "ranks": 1}]},
       "parts": [{"site": "a", "state": "ENDED", "detail": "", "batchJob": ""}], "history": []}""";

  private static final String OUTPUT =
      """
      {"pieces": [{"site": "a", "stream": "STDOUT", "base64": "Cg=="}], "next": 1, "ended": true}""";

  private ClientRehearsal() {}

  /** Gives up in time if something else has taken the answers, since nothing depends on it. */
  static void run() {
    FutureTask<Boolean> rehearsal = new FutureTask<>(ClientRehearsal::submit);
    Daemons.start("rehearsal", rehearsal);
    try {
      rehearsal.get(20, TimeUnit.SECONDS);
    } catch (ExecutionException | InterruptedException | TimeoutException e) {
      // The commands then load these classes for themselves.
    }
  }

  private static boolean submit() throws IOException, InterruptedException {
    SubmitCommand submit =
        Main.commandLine()
            .parseArgs("submit", "--site", "a:1", "--program", "p", "--wait")
            .subcommand()
            .commandSpec()
            .commandLine()
            .getCommand();
    try (ServerSocket portal =
        new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
      Daemons.start("rehearsal", () -> answer(portal, JOB, OUTPUT, JOB));
      Terminal nowhere =
          new Terminal(OutputStream.nullOutputStream(), OutputStream.nullOutputStream());
      JobApi api =
          new JobApi(
              new PortalClient("http://127.0.0.1:" + portal.getLocalPort(), "", Map.of()),
              nowhere::say);
      JobView job = submit.prepare(Path.of("/")).send(api);
      new JobLog(api, job.id(), nowhere).follow();
      nowhere.print(JobSummary.lines(job, ZoneId.systemDefault()).get(0));
      return true;
    }
  }

  private static void answer(ServerSocket portal, String... bodies) {
    for (String body : bodies) {
      try (Socket caller = portal.accept()) {
        String head = "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: " + body.length();
        caller.getOutputStream().write((head + "\r\n\r\n" + body).getBytes(UTF_8));
        caller.getInputStream().transferTo(OutputStream.nullOutputStream());
      } catch (IOException e) {
        // The caller has its answer, or will fail and say so.
      }
    }
  }
}
