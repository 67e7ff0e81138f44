package io.gridspan.core.predict;

import io.gridspan.core.predict.replay.Grid;
import io.gridspan.core.predict.script.Traffic;
import io.gridspan.core.probe.Fit;

/** Who talks to whom, and what that costs in seconds of the links. */
final class Graph {
  private final Traffic traffic;
  private final Grid grid;
  private final boolean countsLatency;

  /** Each rank's edges are a stretch of one array. */
  private final int[] starts;

  private final int[] edges;

  /** Without latency, only bytes count. */
  Graph(Traffic traffic, int ranks, Grid grid, boolean countsLatency) {
    this.traffic = traffic;
    this.grid = grid;
    this.countsLatency = countsLatency;
    starts = new int[ranks + 1];
    for (int edge = 0; edge < traffic.edges(); edge++) {
      starts[traffic.from(edge) + 1]++;
      starts[traffic.to(edge) + 1]++;
    }
    for (int rank = 0; rank < ranks; rank++) {
      starts[rank + 1] += starts[rank];
    }
    edges = new int[starts[ranks]];
    int[] next = starts.clone();
    for (int edge = 0; edge < traffic.edges(); edge++) {
      edges[next[traffic.from(edge)]++] = edge;
      edges[next[traffic.to(edge)]++] = edge;
    }
  }

  /** Hears of each edge of a rank. */
  interface Visitor {
    void visit(int edge, int neighbour);
  }

  int size() {
    return starts.length + edges.length;
  }

  void eachEdge(int rank, Visitor visitor) {
    for (int at = starts[rank]; at < starts[rank + 1]; at++) {
      int edge = edges[at];
      visitor.visit(edge, traffic.from(edge) == rank ? traffic.to(edge) : traffic.from(edge));
    }
  }

  /** With its ends at these sites. */
  double cost(int edge, int site, int otherSite) {
    if (site == otherSite) {
      return 0;
    }
    Fit fit = grid.fit(site, otherSite);
    double latency = countsLatency ? traffic.messages(edge) * fit.latencySeconds() : 0;
    return latency + traffic.bytes(edge) * fit.secondsPerByte();
  }

  double cost(int[] siteOfRank) {
    double sum = 0;
    for (int edge = 0; edge < traffic.edges(); edge++) {
      sum += cost(edge, siteOfRank[traffic.from(edge)], siteOfRank[traffic.to(edge)]);
    }
    return sum;
  }
}
