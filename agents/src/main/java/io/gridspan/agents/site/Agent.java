package io.gridspan.agents.site;

import io.gridspan.agents.host.Backoff;
import io.gridspan.agents.host.SiteEnvironment;
import io.gridspan.agents.http.Refusal;
import io.gridspan.core.agent.Orders;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Asks the portal for orders, for ever, and keeps a courier for each part. */
public final class Agent {
  private final AgentOptions options;
  private final Consumer<String> log;
  private final Map<String, Courier> couriers = new HashMap<>();
  private final Backoff backoff = Backoff.ofAgent();

  public Agent(AgentOptions options, Consumer<String> log) {
    this.options = options;
    this.log = log;
  }

  /**
   * Never returns. Jobs go on if it throws, unless the portal has disowned the agent.
   *
   * @throws IOException if the agent cannot go on, with a message for its owner
   * @throws IllegalArgumentException if it needs an address or a token that it was not given
   */
  public void run() throws IOException, InterruptedException {
    AgentFolder folder = new AgentFolder(options.folder());
    Identity identity = new Identity(options, folder.credential());
    String cache = folder.cache(SiteEnvironment.inherited()).toString();
    List<String> hidden = new ArrayList<>(List.of(folder.root().toString(), cache));
    options.hidden().forEach(path -> hidden.add(path.toAbsolutePath().toString()));
    Supervisors supervisors = new Supervisors(folder.supervisorLog());
    supervisors.refill();
    Survey survey = new Survey(hidden, cache);

    Identity.Admitted admitted = persist(identity, () -> identity.signIn(survey.poll("")));
    Station station = new Station(admitted.api(), supervisors, List.copyOf(hidden), cache, log);
    log.accept("site " + admitted.orders().site() + " is online at " + identity.url());
    Set<String> onDisk = new HashSet<>(folder.partIds());
    for (Orders orders = admitted.orders(); ; onDisk.clear()) {
      dispatch(orders, onDisk, station, folder);
      survey.onSettings(orders.settings());
      String known = orders.version();
      // After a break the portal is asked as if anew, so that it answers at once.
      orders =
          persist(
              identity, () -> station.api().orders(survey.poll(backoff.isFirst() ? known : "")));
    }
  }

  private void dispatch(Orders orders, Set<String> onDisk, Station station, AgentFolder folder) {
    couriers.values().removeIf(Courier::isDone);
    Set<String> unlisted = new HashSet<>(onDisk);
    unlisted.addAll(couriers.keySet());
    for (Orders.Order order : orders.parts()) {
      unlisted.remove(order.part());
      Courier known = couriers.get(order.part());
      if (known != null) {
        known.onOrder(order);
      } else if (AgentFolder.isPartId(order.part())) {
        newCourier(station, folder, order).start();
      }
    }
    for (String part : unlisted) {
      Courier known = couriers.get(part);
      Courier courier =
          known != null ? known : newCourier(station, folder, Courier.dismissal(part));
      courier.dismiss();
      if (known == null) {
        courier.start();
      }
    }
  }

  private Courier newCourier(Station station, AgentFolder folder, Orders.Order order) {
    Courier courier = new Courier(station, folder.part(order.part()), order);
    couriers.put(order.part(), courier);
    return courier;
  }

  private interface Request<T> {
    T send() throws IOException;
  }

  /** Only a portal that says no to this agent ends it; a proxy's 404 may pass. */
  private <T> T persist(Identity identity, Request<T> request)
      throws IOException, InterruptedException {
    while (true) {
      try {
        T answer = request.send();
        if (!backoff.isFirst()) {
          log.accept("the portal answers again");
        }
        backoff.reset();
        return answer;
      } catch (IOException e) {
        if (e instanceof Refusal refusal
            && (identity.hasSignedIn()
                ? refusal.status() == 401 && refusal.isFromPortal()
                : !Refusal.mayPass(e))) {
          // Nobody could cancel them or get their output any more.
          couriers.values().forEach(Courier::dismiss);
          throw new IOException("the portal refuses this agent: " + e.getMessage(), e);
        }
        if (backoff.isFirst()) {
          log.accept(
              "no answer from "
                  + identity.url()
                  + ": "
                  + e.getMessage()
                  + "; trying again, while jobs go on");
        }
        Thread.sleep(backoff.nextMillis());
      }
    }
  }
}
