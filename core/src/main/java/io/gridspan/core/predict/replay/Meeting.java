package io.gridspan.core.predict.replay;

import io.gridspan.core.predict.script.Member;
import io.gridspan.core.predict.script.Spread;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A collective, from the first step at any of its ranks to the last. As in libgridspan, each site
 * collects its ranks' data, and sends one message to each site that needs it.
 */
final class Meeting {
  /** The members at one site. */
  private final class Team {
    final int leader;
    final Gate gathered = new Gate(network.agenda, 0);
    final List<Integer> ranks = new ArrayList<>();
    double gives;
    double takes;

    Team(int leader) {
      this.leader = leader;
    }
  }

  private final Network network;
  private final Spread spread;
  private final List<Member> members;
  private final Map<Integer, Gate> joined = new HashMap<>();
  private final Map<Integer, Gate> done = new HashMap<>();
  private int stepsLeft;

  Meeting(Network network, Spread spread, int root, List<Member> members) {
    this.network = network;
    this.spread = spread;
    this.members = members;
    stepsLeft = 2 * members.size();
    members.forEach(member -> joined.put(member.rank(), new Gate(network.agenda, 1)));
    if (spread == Spread.SCAN) {
      scan();
    } else if (spread.isFromRoot()) {
      fromRoot(root);
    } else if (spread.isToRoot()) {
      toRoot(root);
    } else {
      amongAll();
    }
  }

  Gate joined(int rank) {
    return Objects.requireNonNull(joined.get(rank));
  }

  Gate done(int rank) {
    return done.getOrDefault(rank, joined(rank));
  }

  int size() {
    return members.size();
  }

  /** Returns whether that was the last. */
  boolean countStep() {
    return --stepsLeft == 0;
  }

  private Collection<Team> teams() {
    Map<Integer, Team> teams = new LinkedHashMap<>();
    for (Member member : members) {
      Team team =
          teams.computeIfAbsent(network.siteOf(member.rank()), site -> new Team(member.rank()));
      team.ranks.add(member.rank());
      team.gathered.behind(joined(member.rank()));
      team.gives += (double) member.gives();
      team.takes += (double) member.takes();
    }
    return teams.values();
  }

  private void amongAll() {
    Collection<Team> teams = teams();
    double allTaken = teams.stream().mapToDouble(team -> team.takes).sum();
    for (Team to : teams) {
      Gate complete = new Gate(network.agenda, 0);
      for (Team from : teams) {
        double bytes =
            switch (spread) {
              case ALLGATHER -> from.gives;
              case ALLTOALL -> allTaken == 0 ? 0 : from.gives * to.takes / allTaken;
              case REDUCE_SCATTER -> to.takes;
              default -> length();
            };
        carry(from.gathered, from.leader, to.leader, bytes, complete);
      }
      to.ranks.forEach(rank -> done.put(rank, complete));
    }
  }

  private void fromRoot(int root) {
    for (Team to : teams()) {
      Gate complete = new Gate(network.agenda, 0);
      carry(
          joined(root), root, to.leader, spread == Spread.SCATTER ? to.takes : length(), complete);
      to.ranks.forEach(rank -> done.put(rank, complete));
    }
  }

  private void toRoot(int root) {
    Gate complete = new Gate(network.agenda, 0);
    for (Team from : teams()) {
      double bytes = spread == Spread.GATHER ? from.gives : length();
      carry(from.gathered, from.leader, root, bytes, complete);
    }
    done.put(root, complete);
  }

  /** Each run of consecutive members at one site sends its total to the sites with later ones. */
  private void scan() {
    Map<Integer, Integer> lastOfSite = new LinkedHashMap<>();
    members.forEach(member -> lastOfSite.put(network.siteOf(member.rank()), member.rank()));
    Map<Integer, Gate> prefixOfSite = new HashMap<>();
    Gate nothing = new Gate(network.agenda, 0);
    Gate run = nothing;
    for (int place = 0; place < members.size(); place++) {
      int rank = members.get(place).rank();
      int site = network.siteOf(rank);
      run = new Gate(network.agenda, 0).behind(run).behind(joined(rank));
      Gate prefix = prefixOfSite.getOrDefault(site, nothing);
      done.put(rank, new Gate(network.agenda, 0).behind(run).behind(prefix));
      lastOfSite.remove(site, rank);
      if (place + 1 < members.size() && network.areApart(rank, members.get(place + 1).rank())) {
        for (Map.Entry<Integer, Integer> later : lastOfSite.entrySet()) {
          Gate longer = new Gate(network.agenda, 0);
          longer.behind(prefixOfSite.getOrDefault(later.getKey(), nothing));
          carry(run, rank, later.getValue(), length(), longer);
          prefixOfSite.put(later.getKey(), longer);
        }
        run = nothing;
      }
    }
  }

  private double length() {
    return (double) members.get(0).gives();
  }

  /** Makes the target wait for data that leaves one rank for another when the source opens. */
  private void carry(Gate source, int from, int to, double bytes, Gate target) {
    Runnable arrival = target.expect();
    if (network.areApart(from, to)) {
      Link link = network.link(from, to);
      source.then(() -> link.send(Network.pair(from, to), Math.round(bytes), arrival));
    } else {
      source.then(arrival);
    }
  }
}
