package io.gridspan.gateway.files.wire;

import io.gridspan.gateway.wire.ProtocolException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** This site's requests to one other site's proxy. They leave in order, as the window allows. */
public final class Uplink {

  private record Request(FileMessage message, long weight, Consumer<FileMessage> onReply) {}

  private record Sent(Request request, Window.Start start) {}

  private final Consumer<FileMessage> link;
  private final ArrayDeque<Request> queued = new ArrayDeque<>();
  private final Map<Integer, Sent> sent = new HashMap<>();
  private Window window = new Window();
  private final LongSupplier nanos;
  private long nowNs;
  private int lastId;

  public Uplink(Consumer<FileMessage> link, LongSupplier nanos) {
    this.link = link;
    this.nanos = nanos;
  }

  /** Takes over the message. */
  public void ask(FileMessage message, Consumer<FileMessage> onReply) {
    queued.add(new Request(message, message.weight(), onReply));
    advance();
  }

  public boolean isIdle() {
    return sent.isEmpty() && queued.isEmpty();
  }

  /** Whether a request would leave at once. */
  public boolean hasRoom() {
    return window.hasRoom(nowNs);
  }

  /** How soon time alone makes room, or 0 if time is not what is lacking. */
  public long pauseNs() {
    return window.pauseNs(nowNs);
  }

  public void onReply(FileMessage reply) {
    Sent asked = sent.remove(reply.id());
    if (asked == null) {
      throw new ProtocolException("a reply to file request " + reply.id() + ", which is not open");
    }
    Request request = asked.request();
    window.onAnswered(asked.start(), request.weight(), nanos.getAsLong());
    advance();
    request.onReply().accept(reply);
  }

  /** The site is gone, and will answer none of the requests so far. */
  public void failAll(Fault fault) {
    List<Request> open = new ArrayList<>();
    new TreeMap<>(sent).values().forEach(asked -> open.add(asked.request()));
    open.addAll(queued);
    sent.clear();
    queued.clear();
    window = new Window();
    open.forEach(request -> request.onReply().accept(FileMessage.failure(fault)));
  }

  /** Sends what may leave by now. */
  public void advance() {
    nowNs = nanos.getAsLong();
    while (hasRoom() && !queued.isEmpty()) {
      Request request = queued.remove();
      sent.put(++lastId, new Sent(request, window.onSent(request.weight(), nowNs)));
      link.accept(request.message().id(lastId));
    }
  }
}
