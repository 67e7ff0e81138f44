package io.gridspan.agents.worker;

import io.gridspan.agents.http.PortalClient;
import io.gridspan.agents.http.Refusal;
import io.gridspan.agents.http.WebSockets;
import io.gridspan.core.api.JobState;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The routes of one invitation. Its token is a secret, and appears in no message. */
public final class Invitation implements Door {
  private static final int MAX_MODULE_BYTES = 64 << 20;
  private static final Pattern URL =
      Pattern.compile("(.+)/(?i:join)/([A-Za-z0-9._~-]{1,200})/?(?:[?#].*)?");

  private final PortalClient portal;
  private final WebSockets sockets;
  private final String path;

  record Job(long id, String name, String owner, JobState state, boolean open) {}

  /** Throws an IllegalArgumentException for what is not the address of an invitation. */
  public Invitation(String url) {
    Matcher parts = URL.matcher(url.replace("\uFEFF", "").strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "URL must be an invitation, as in http://HOST:PORT/join/TOKEN; 'gridspan invite' prints"
              + " one");
    }
    portal = new PortalClient(parts.group(1), "");
    sockets = new WebSockets(portal.url());
    path = "/join/" + parts.group(2);
  }

  URI portal() {
    return portal.url();
  }

  Job job() throws IOException {
    Job job = portal.call("GET", path + "/job", null, Job.class);
    if (job.state() == null) {
      throw new IOException("its answer describes no job");
    }
    return job;
  }

  static boolean isRevoked(IOException failure) {
    return failure instanceof Refusal no && no.isFromPortal() && no.status() == 404;
  }

  @Override
  public Optional<Ending> afterRefusal(Refusal refusal) {
    try {
      return verdictOn(job());
    } catch (IOException e) {
      return verdictOn(e);
    }
  }

  static Optional<Ending> verdictOn(Job job) {
    return job.state().isFinal()
        ? Optional.of(new Ending(Ending.Kind.DONE, "the job has ended"))
        : Optional.empty();
  }

  static Optional<Ending> verdictOn(IOException failure) {
    return isRevoked(failure)
        ? Optional.of(Ending.failed("the job's owner has revoked this invitation"))
        : Optional.empty();
  }

  public byte[] module() throws IOException {
    try (InputStream in = portal.open("GET", path + "/module.wasm", null, Map.of())) {
      byte[] module = in.readNBytes(MAX_MODULE_BYTES + 1);
      if (module.length > MAX_MODULE_BYTES) {
        throw new IllegalArgumentException("it has over " + (MAX_MODULE_BYTES >> 20) + " MiB");
      }
      return module;
    }
  }

  /** One byte more than was asked for shows that the range was ignored. */
  byte[] input(int file, long start, int bytes) throws IOException {
    Map<String, String> range = Map.of("Range", "bytes=" + start + "-" + (start + bytes - 1));
    try (InputStream in = portal.open("GET", path + "/inputs/" + file, null, range)) {
      return in.readNBytes(bytes + 1);
    }
  }

  @Override
  public WebSockets.Connection connect(Consumer<ByteBuffer> onMessage)
      throws IOException, InterruptedException {
    return sockets.open(path + "/socket", "", onMessage);
  }
}
