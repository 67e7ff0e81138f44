package io.gridspan.core.predict.replay;

import io.gridspan.core.predict.script.SendMode;

/** A message, from the first step at either end to the last. */
final class Message {
  final Gate posted;
  final Gate arrived;

  /** The send is complete. */
  final Gate sent;

  private final Network network;
  private final int from;
  private final int to;
  private final long bytes;
  private final SendMode mode;
  private int stepsLeft;
  private boolean restIsCalledFor;

  Message(Network network, int from, int to, long bytes, SendMode mode) {
    this.network = network;
    this.from = from;
    this.to = to;
    this.bytes = bytes;
    this.mode = mode;
    posted = new Gate(network.agenda, mode == SendMode.UNMATCHED ? 0 : 1);
    arrived = new Gate(network.agenda, 1);
    sent = new Gate(network.agenda, 1);
    stepsLeft = mode == SendMode.UNMATCHED ? 2 : 4;
  }

  /** Returns whether that was the last. */
  boolean countStep() {
    return --stepsLeft == 0;
  }

  void send(Credits credits) {
    if (network.areApart(from, to)) {
      cross(credits);
    } else if (mode == SendMode.RENDEZVOUS || mode == SendMode.SYNCHRONOUS) {
      sent.behind(posted);
    }
    arrived.signal();
    sent.signal();
  }

  private void cross(Credits credits) {
    Link link = network.link(from, to);
    long available = credits.available(from, to);
    Gate announced = new Gate(network.agenda, 1);
    Gate matched = new Gate(network.agenda, 0).behind(announced).behind(posted);
    if (mode == SendMode.SYNCHRONOUS) {
      matched.then(answer(sent.expect()));
    }
    if (bytes <= available) {
      spend(credits, matched);
      arrived.behind(announced);
      link.send(Network.pair(from, to), bytes, announced::signal);
      return;
    }
    long eager = Math.max(0, available);
    Runnable restArrived = arrived.expect();
    Runnable restLeft = mode == SendMode.BUFFERED ? () -> {} : sent.expect();
    Runnable sendRest =
        answer(
            () -> {
              link.sendMore(Network.pair(from, to), bytes - eager, restArrived);
              restLeft.run();
            });
    link.send(Network.pair(from, to), 0, announced::signal);
    link.sendMore(Network.pair(from, to), eager, arrived.expect());
    matched.then(() -> callForRest(sendRest));
    announced.then(
        () -> {
          credits.raise(from, to, bytes);
          if (bytes <= credits.available(from, to)) {
            spend(credits, matched);
            callForRest(sendRest);
          }
        });
  }

  /** A match does so, or else new credit. */
  private void callForRest(Runnable call) {
    if (!restIsCalledFor) {
      restIsCalledFor = true;
      call.run();
    }
  }

  private void spend(Credits credits, Gate matched) {
    credits.spend(from, to, bytes);
    matched.then(answer(() -> credits.repay(from, to, bytes)));
  }

  /** What the sender does when a word from the receiver has reached it. */
  private Runnable answer(Runnable action) {
    return () -> network.agenda.after(network.fit(to, from).latencySeconds(), action);
  }
}
