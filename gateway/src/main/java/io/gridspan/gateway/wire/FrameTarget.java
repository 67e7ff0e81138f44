package io.gridspan.gateway.wire;

/** A way out of a gateway: a link, or a rank's connection. It queues frames until flushed. */
public interface FrameTarget extends FrameSink {
  /** Sends as much as the socket takes. The rest follows by itself. */
  void flush();

  long queuedBytes();
}
