package io.gridspan.agents.client;

import io.gridspan.agents.http.Json;
import io.gridspan.agents.http.PortalClient;
import io.gridspan.agents.http.PortalClient.Body;
import io.gridspan.core.agent.PartState;
import io.gridspan.core.api.FileView;
import io.gridspan.core.api.InvitationView;
import io.gridspan.core.api.JobRequest;
import io.gridspan.core.api.JobView;
import io.gridspan.core.api.MachineView;
import io.gridspan.core.api.OutputPage;
import io.gridspan.core.api.Page;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The portal's requests about jobs. Each outlasts a restart of the portal. */
public final class JobApi {
  private static final String JOBS = "/api/v1/jobs";
  private static final long LONGEST_PAUSE_MS = 2000;

  private final Requests requests;

  /** Takes a file's bytes in one or more stretches. */
  interface Receiver {
    long received();

    /** Fails if the file is still incomplete. */
    void readRest(InputStream in) throws IOException;
  }

  /** The log gets lines meant for the user. */
  public JobApi(PortalClient portal, Consumer<String> log) {
    requests = new Requests(portal, log);
  }

  Requests requests() {
    return requests;
  }

  /** Works out how to write and read the records of a job, which takes longer than a request. */
  public static void warmUp() {
    Json.prepare(JobRequest.class, JobView.class, OutputPage.class);
  }

  /** However often it has to be sent, it makes one job. */
  JobView submit(JobRequest request) throws IOException {
    return requests.postOnce(JOBS, request, JobView.class);
  }

  public JobView job(long id) throws IOException {
    return requests.get(JOBS + "/" + id, JobView.class);
  }

  /** For one who follows the job, and so waits for as long as the portal is away. */
  JobView followedJob(long id) throws IOException {
    return requests.follow(JOBS + "/" + id, JobView.class);
  }

  public void cancel(long id) throws IOException {
    requests.send("POST", JOBS + "/" + id + "/cancel", Body.json(Map.of()));
  }

  public InvitationView invite(long id, InvitationView.Request request) throws IOException {
    Body body = Body.json(request);
    return requests.call("PUT", JOBS + "/" + id + "/invitation", body, InvitationView.class);
  }

  public void revokeInvitation(long id) throws IOException {
    requests.send("DELETE", JOBS + "/" + id + "/invitation", null);
  }

  /** Sending it again gives the same machine. */
  public MachineView join(long id, JobRequest.SiteRequest share) throws IOException {
    Body body = Body.json(new MachineView.Request(share.ranks(), share.mpi(), share.slurm()));
    String path = JOBS + "/" + id + "/machines/" + share.site();
    return requests.call("PUT", path, body, MachineView.class);
  }

  public MachineView leave(long id, String site, boolean now) throws IOException {
    String path = JOBS + "/" + id + "/machines/" + site + "?now=" + now;
    return requests.call("DELETE", path, null, MachineView.class);
  }

  /** Returns the machine when it has reached the state, or the job has ended without it. */
  public MachineView awaitMachine(long id, int number, PartState state)
      throws IOException, InterruptedException {
    for (long pauseMs = 100; ; pauseMs = Math.min(pauseMs + pauseMs / 8, LONGEST_PAUSE_MS)) {
      JobView job = followedJob(id);
      MachineView machine = job.machines().get(number - 1);
      if (machine.state().compareTo(state) >= 0 || job.state().isFinal()) {
        return machine;
      }
      Thread.sleep(pauseMs);
    }
  }

  /** Fails if the user has no such site. */
  void requireSite(String name) throws IOException {
    requests.get("/api/v1/sites/" + name, Object.class);
  }

  /** One who waits for output does so for as long as the portal is away, since the job goes on. */
  OutputPage output(long id, long offset, int waitSeconds) throws IOException {
    String path = JOBS + "/" + id + "/output?offset=" + offset + "&wait=" + waitSeconds;
    return waitSeconds > 0
        ? requests.follow(path, OutputPage.class)
        : requests.get(path, OutputPage.class);
  }

  List<FileView> results(long id) throws IOException {
    List<FileView> files = new ArrayList<>();
    Long cursor = null;
    do {
      String path = JOBS + "/" + id + "/results" + (cursor == null ? "" : "?cursor=" + cursor);
      Page<?> page = requests.get(path, Page.class, FileView.class);
      page.items().forEach(item -> files.add((FileView) item));
      cursor = page.next();
    } while (cursor != null);
    return files;
  }

  /** Goes on from where a broken transfer stopped, for as long as each gets further. */
  void fetch(long id, FileView file, Receiver receiver) throws IOException {
    String path = JOBS + "/" + id + "/files/" + file.id();
    while (receiver.received() < file.size()) {
      long from = receiver.received();
      Map<String, String> range = from == 0 ? Map.of() : Map.of("Range", "bytes=" + from + "-");
      requests.read(
          path,
          range,
          in -> {
            try {
              receiver.readRest(in);
            } catch (IOException e) {
              if (receiver.received() == from) {
                throw e;
              }
            }
            return from;
          });
    }
  }
}
