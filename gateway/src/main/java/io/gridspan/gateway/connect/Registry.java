package io.gridspan.gateway.connect;

import io.gridspan.gateway.connect.ConnectMessage.Answer;
import io.gridspan.gateway.connect.ConnectMessage.Op;
import io.gridspan.gateway.connect.ConnectMessage.Request;
import io.gridspan.gateway.connect.ConnectMessage.Verdict;
import io.gridspan.gateway.wire.ProtocolException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The ports and names of one site, which serves every site's gateway alike. It alone decides
 * whether a request that waits at a port is paired or withdrawn, so the two sides always agree.
 */
final class Registry {
  /** Of ports, of names, and of the requests that wait at ports. */
  static final int LIMIT = 65_536;

  private record Caller(int site, int id) {}

  private final String site;
  private final Post post;
  private final Map<String, String> names = new HashMap<>();

  /** Who waits at each port, oldest first: only acceptors, or only clients. */
  private final Map<String, Map<Caller, Request>> ports = new HashMap<>();

  private final Map<Caller, Map<Caller, Request>> queueOf = new HashMap<>();

  Registry(String site, Post post) {
    this.site = site;
    this.post = post;
  }

  void onRequest(int from, Request request) {
    Caller caller = new Caller(from, request.id());
    switch (request.op()) {
      case OPEN -> open(caller);
      case CLOSE -> close(caller, PortNames.tidy(request.port()));
      case PUBLISH -> publish(caller, request);
      case UNPUBLISH -> {
        boolean was = names.remove(request.name(), request.port());
        answer(caller, was ? Verdict.DONE : Verdict.BAD_SERVICE, "");
      }
      case LOOKUP -> {
        String port = names.get(request.name());
        answer(caller, port == null ? Verdict.BAD_NAME : Verdict.DONE, port == null ? "" : port);
      }
      case ACCEPT, CONNECT -> arrive(caller, request);
      case MEET -> throw new ProtocolException("a meeting, which only a rank may ask for");
    }
  }

  void onWithdraw(int from, int id) {
    Caller caller = new Caller(from, id);
    if (leaveQueue(caller)) {
      answer(caller, Verdict.WITHDRAWN, "");
    }
  }

  void onSiteGone(int gone) {
    List.copyOf(queueOf.keySet()).stream()
        .filter(caller -> caller.site == gone)
        .forEach(this::leaveQueue);
  }

  private void open(Caller caller) {
    if (ports.size() >= LIMIT) {
      refuseAsFull(caller, "open ports");
      return;
    }
    String port = PortNames.next(site);
    ports.put(port, new LinkedHashMap<>());
    answer(caller, Verdict.DONE, port);
  }

  private void close(Caller caller, String port) {
    Map<Caller, Request> queue = ports.remove(port);
    if (queue == null) {
      refusePort(caller);
      return;
    }
    for (Caller waiting : queue.keySet()) {
      queueOf.remove(waiting);
      answer(waiting, Verdict.BAD_PORT, "site " + site + " has closed the port");
    }
    answer(caller, Verdict.DONE, "");
  }

  private void publish(Caller caller, Request request) {
    String taken = names.get(request.name());
    if (taken != null && !taken.equals(request.port())) {
      String cause = "site %s has published '%s' for another port; unpublish that first";
      answer(caller, Verdict.BAD_SERVICE, cause.formatted(site, request.name()));
    } else if (taken == null && names.size() >= LIMIT) {
      refuseAsFull(caller, "published names");
    } else {
      names.put(request.name(), request.port());
      answer(caller, Verdict.DONE, "");
    }
  }

  private void arrive(Caller caller, Request request) {
    Map<Caller, Request> queue = ports.get(PortNames.tidy(request.port()));
    if (queue == null) {
      refusePort(caller);
      return;
    }
    var oldest = queue.isEmpty() ? null : queue.entrySet().iterator().next();
    if (oldest != null && oldest.getValue().op() != request.op()) {
      Caller partner = oldest.getKey();
      Request theirs = oldest.getValue();
      long context = (request.op() == Op.ACCEPT ? request : theirs).number();
      leaveQueue(partner);
      pair(partner, context, request.members());
      pair(caller, context, theirs.members());
    } else if (queueOf.size() >= LIMIT) {
      refuseAsFull(caller, "calls that wait at its ports");
    } else {
      queue.put(caller, request);
      queueOf.put(caller, queue);
    }
  }

  private boolean leaveQueue(Caller caller) {
    Map<Caller, Request> queue = queueOf.remove(caller);
    return queue != null && queue.remove(caller) != null;
  }

  private void pair(Caller caller, long context, Members others) {
    post.toSite(caller.site, new Answer(caller.id, Verdict.DONE, context, 0, "", others));
  }

  private void refusePort(Caller caller) {
    answer(caller, Verdict.BAD_PORT, "the port is not open at site " + site);
  }

  private void refuseAsFull(Caller caller, String what) {
    answer(caller, Verdict.FULL, "site %s has its limit of %d %s".formatted(site, LIMIT, what));
  }

  private void answer(Caller caller, Verdict verdict, String text) {
    post.toSite(caller.site, Answer.of(caller.id, verdict, text));
  }
}
