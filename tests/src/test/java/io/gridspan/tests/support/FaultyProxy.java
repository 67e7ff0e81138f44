package io.gridspan.tests.support;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** A bad network: passes connections on to a loopback port, and is slow or fails when told to. */
public final class FaultyProxy implements AutoCloseable {
  private static final long SLOW_NANOS_PER_BYTE = 100;
  private static final int LARGE_READ_BYTES = 8192;

  /**
   * A cut that falls after so many more bytes on connections that are past their handshakes. It
   * hits the connection that passes the last of them, or all, with an RST or else a FIN. It always
   * keeps back a byte that was sent.
   */
  public record Cut(int afterBytes, boolean byReset, boolean all) {}

  private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
  private final Set<Passage> passages = ConcurrentHashMap.newKeySet();
  private final AtomicLong bytesToServer = new AtomicLong();
  private final AtomicLong swallowedBytes = new AtomicLong();
  private final Object lineToServer = new Object();
  private final Object lineToClient = new Object();
  private final AtomicBoolean silenceNext = new AtomicBoolean();
  private volatile boolean slow;
  private boolean down;
  private Cut cut;
  private int bytesUntilCut;
  private CompletableFuture<Integer> damage;

  public FaultyProxy(int serverPort) throws IOException {
    inBackground(
        () -> {
          while (true) {
            connect(listener.accept(), serverPort);
          }
        });
  }

  /** All connections together get about 80 Mbit/s in each direction. */
  public FaultyProxy slow() {
    slow = true;
    return this;
  }

  public int port() {
    return listener.getLocalPort();
  }

  public long bytesToServer() {
    return bytesToServer.get();
  }

  public long swallowedBytes() {
    return swallowedBytes.get();
  }

  public int workingConnections() {
    return (int) passages.stream().filter(Passage::works).count();
  }

  /** The working connections that have passed more than any handshake. */
  public int carriers() {
    return (int) passages.stream().filter(Passage::carriesData).count();
  }

  /** Nothing passes on the present connections any more, not even their end. New ones work. */
  public synchronized void silence() {
    passages.forEach(Passage::silence);
  }

  /** As {@link #silence}, for the next connection that passes more than a heartbeat. */
  public void silenceOne() {
    silenceNext.set(true);
  }

  /** As {@link #silence}, for new connections too. */
  public synchronized void goDown() {
    down = true;
    silence();
  }

  /** New connections work again, and the silent ones stay so. */
  public synchronized void comeBack() {
    down = false;
  }

  /** Breaks the present connections at both ends. New ones work. */
  public synchronized void reset() {
    comeBack();
    passages.forEach(Passage::close);
  }

  /** Gives the number of {@link #carriers} hit, or fails if the cut has not come in a minute. */
  public synchronized CompletableFuture<Integer> plan(Cut next) {
    cut = next;
    bytesUntilCut = next.afterBytes();
    damage = new CompletableFuture<Integer>().orTimeout(60, SECONDS);
    return damage;
  }

  private synchronized void connect(Socket client, int serverPort) throws IOException {
    Passage passage;
    try {
      passage = new Passage(client, new Socket(InetAddress.getLoopbackAddress(), serverPort));
    } catch (IOException refused) {
      client.close();
      return;
    }
    passages.removeIf(Passage::isClosed);
    passages.add(passage);
    if (listener.isClosed()) {
      passage.close();
    } else if (down) {
      passage.silence();
    }
    inBackground(() -> passage.pump(true, this::offer));
    inBackground(() -> passage.pump(false, this::offer));
  }

  private void offer(Passage passage, Socket to, byte[] bytes, int length) throws IOException {
    if (length >= LARGE_READ_BYTES && silenceNext.getAndSet(false)) {
      passage.silence();
    }
    if (passage.isSilent()) {
      swallowedBytes.addAndGet(length);
      return;
    }
    if (slow) {
      synchronized (passage.isServer(to) ? lineToServer : lineToClient) {
        LockSupport.parkNanos(length * SLOW_NANOS_PER_BYTE);
      }
    }
    int allowed = allowance(passage, length);
    if (passage.isServer(to)) {
      bytesToServer.addAndGet(allowed);
    }
    try {
      passage.pass(to, bytes, allowed);
    } finally {
      if (allowed < length) {
        strike(passage);
      }
    }
  }

  /** Less than the length for the one read in which the planned cut falls. */
  private synchronized int allowance(Passage passage, int length) {
    if (cut == null || bytesUntilCut < 0 || !passage.carriesData()) {
      return length;
    }
    int allowed = Math.min(length, bytesUntilCut);
    bytesUntilCut -= length;
    return allowed;
  }

  private synchronized void strike(Passage passage) {
    List<Passage> hit = cut.all() ? List.copyOf(passages) : List.of(passage);
    int carriers = (int) hit.stream().filter(Passage::carriesData).count();
    hit.forEach(cut.byReset() ? Passage::abort : Passage::finish);
    damage.complete(carriers);
  }

  private static void inBackground(Passage.SocketWork work) {
    Thread thread = new Thread(() -> Passage.quietly(work));
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    reset();
  }
}
