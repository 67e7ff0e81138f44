package io.gridspan.agents.worker;

import io.gridspan.agents.host.Background;
import io.gridspan.agents.http.Refusal;
import io.gridspan.agents.http.WebSockets;
import io.gridspan.core.Daemons;
import io.gridspan.core.guest.GuestMessage;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** The one stream of all ranks of a machine that joins a job. Sending never waits. */
public final class MachineLink {
  /** The portal may be restarting, or the job's gateway may not have called it yet. */
  private static final Duration FIRST_CALL = Duration.ofMinutes(5);

  private static final long LAST_WORDS_MS = 3000;
  private static final long MAX_WAITING_BYTES = 128 << 20;

  private final Link link;
  private final BlockingQueue<Step> outgoing = new LinkedBlockingQueue<>();
  private final AtomicLong waitingBytes = new AtomicLong();
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private final CompletableFuture<String> ended = new CompletableFuture<>();

  private interface Step {
    void take() throws InterruptedException;
  }

  /** The secret is that of the part's task. */
  public MachineLink(URI portal, String part, String secret, String name, int ranks) {
    Door door = new PartDoor(new WebSockets(portal), "/guests/v1/machines/" + part, secret);
    link = new Link(door, new RankStream(secret, name, ranks), news -> {});
  }

  /** Calls the job, whose bytes then go to the consumer. */
  public void open(Consumer<byte[]> onBytes) {
    start("machine link", this::hold);
    start("to the job", forever(() -> outgoing.take().take()));
    start(
        "from the job",
        forever(() -> onBytes.accept(link.receive(GuestMessage.MAX_PIECE_BYTES, -1))));
  }

  public void send(byte[] bytes) {
    if (waitingBytes.addAndGet(bytes.length) > MAX_WAITING_BYTES) {
      fail("over " + (MAX_WAITING_BYTES >> 20) + " MiB of its messages waited for the job");
      return;
    }
    outgoing.add(
        () -> {
          link.send(bytes);
          waitingBytes.addAndGet(-bytes.length);
        });
  }

  public void fail(String cause) {
    link.detach(Ending.failed(cause));
  }

  /** Completes with why the job has lost the machine, or with nothing if the job has ended. */
  public CompletableFuture<String> ended() {
    return ended;
  }

  /** Detaches after what was sent, if that takes only a moment. The cause is for the job's log. */
  public void close(String cause) throws InterruptedException {
    if (threads.isEmpty()) {
      return;
    }
    try {
      outgoing.add(() -> link.finish(cause));
      if (!Background.isDoneWithin(ended, LAST_WORDS_MS)) {
        link.detach(cause.isEmpty() ? Ending.DETACHED : Ending.failed(cause));
      }
      link.close();
    } finally {
      threads.forEach(Thread::interrupt);
      threads.clear();
    }
  }

  private void hold() throws InterruptedException {
    Ending ending = link.hold(FIRST_CALL.toMillis());
    ended.complete(
        switch (ending.kind()) {
          case DONE -> "";
          case LOST -> "it has lost its connection to the job: " + ending.text();
          case FAILED -> ending.text().isEmpty() ? "the job has refused it" : ending.text();
        });
  }

  private static Step forever(Step step) {
    return () -> {
      while (!Thread.interrupted()) {
        step.take();
      }
    };
  }

  private void start(String name, Step work) {
    threads.add(
        Daemons.start(
            name,
            () -> {
              try {
                work.take();
              } catch (InterruptedException closed) {
                Thread.currentThread().interrupt();
              }
            }));
  }

  private record PartDoor(WebSockets sockets, String path, String secret) implements Door {
    @Override
    public WebSockets.Connection connect(Consumer<ByteBuffer> onMessage)
        throws IOException, InterruptedException {
      return sockets.open(path, secret, onMessage);
    }

    @Override
    public Optional<Ending> afterRefusal(Refusal refusal) {
      return refusal.status() == 410
          ? Optional.of(new Ending(Ending.Kind.DONE, "the job has ended"))
          : Optional.empty();
    }

    @Override
    public String toString() {
      return path;
    }
  }
}
