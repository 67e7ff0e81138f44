package io.gridspan.gateway.archive;

import java.util.HashSet;
import java.util.OptionalLong;
import java.util.Set;

/** What is known of one keeper's stream of records, from the notes and a first reading. */
final class RankStream {
  final int number;
  final int site;
  final Communicators.OfRank comms;

  /** The ids of sends that failed or were cancelled. */
  final Set<Long> withdrawn = new HashSet<>();

  String host = "";
  long clock;
  long leadNs;
  int launchersRank = -1;
  OptionalLong endedAt = OptionalLong.empty();

  /** In MPI_COMM_WORLD; -1 until it is known. */
  int rank = -1;

  String library = "";

  /** How many records are sound. */
  long records;

  /** Those of them that are events. */
  long events;

  RankStream(int number, int site, Communicators.OfRank comms) {
    this.number = number;
    this.site = site;
    this.comms = comms;
  }
}
