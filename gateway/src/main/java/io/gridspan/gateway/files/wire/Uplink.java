package io.gridspan.gateway.files.wire;

import io.gridspan.gateway.wire.ProtocolException;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** This site's requests to one other site's proxy. They leave in order, as the window allows. */
public final class Uplink {
  /** Fills 1 Gbit/s at a round trip of 130 ms. */
  private static final long WINDOW_BYTES = 16 << 20;

  private record Request(FileMessage message, long weight, Consumer<FileMessage> onReply) {}

  private final Consumer<FileMessage> link;
  private final ArrayDeque<Request> queued = new ArrayDeque<>();
  private final Map<Integer, Request> sent = new HashMap<>();
  private long sentBytes;
  private int lastId;

  public Uplink(Consumer<FileMessage> link) {
    this.link = link;
  }

  /** Takes over the message. */
  public void ask(FileMessage message, Consumer<FileMessage> onReply) {
    queued.add(new Request(message, message.weight(), onReply));
    send();
  }

  /** Whether a request would leave at once. */
  public boolean hasRoom() {
    return sentBytes < WINDOW_BYTES;
  }

  public void onReply(FileMessage reply) {
    Request request = sent.remove(reply.id());
    if (request == null) {
      throw new ProtocolException("a reply to file request " + reply.id() + ", which is not open");
    }
    sentBytes -= request.weight();
    send();
    request.onReply().accept(reply);
  }

  private void send() {
    while (hasRoom() && !queued.isEmpty()) {
      Request request = queued.remove();
      sent.put(++lastId, request);
      sentBytes += request.weight();
      link.accept(request.message().id(lastId));
    }
  }
}
