package io.gridspan.core.predict.replay;

import io.gridspan.core.job.Sites;
import io.gridspan.core.probe.Fit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Where the ranks are during one replay, and the links between them. */
final class Network {
  final Agenda agenda = new Agenda();
  final Sites sites;
  private final Grid grid;
  private final IntUnaryOperator siteOfRank;
  private final Link[][] links;

  Network(Grid grid, Sites sites, IntUnaryOperator siteOfRank) {
    this.grid = grid;
    this.sites = sites;
    this.siteOfRank = siteOfRank;
    links = new Link[sites.count()][sites.count()];
    for (int from = 0; from < links.length; from++) {
      for (int to = 0; to < links.length; to++) {
        links[from][to] = new Link(agenda, grid.fit(from, to));
      }
    }
  }

  static long pair(int from, int to) {
    return (long) from * Integer.MAX_VALUE + to;
  }

  int siteOf(int rank) {
    return siteOfRank.applyAsInt(rank);
  }

  boolean areApart(int rank, int other) {
    return siteOf(rank) != siteOf(other);
  }

  Link link(int fromRank, int toRank) {
    return links[siteOf(fromRank)][siteOf(toRank)];
  }

  Fit fit(int rank, int other) {
    return grid.fit(siteOf(rank), siteOf(other));
  }

  List<LinkLoad> loads() {
    List<LinkLoad> loads = new ArrayList<>();
    for (int from = 0; from < links.length; from++) {
      for (int to = 0; to < links.length; to++) {
        Link link = links[from][to];
        if (from != to) {
          loads.add(
              new LinkLoad(
                  sites.name(from),
                  sites.name(to),
                  link.messages(),
                  link.bytes(),
                  link.busySeconds()));
        }
      }
    }
    return loads;
  }
}
