package io.gridspan.gateway.rank;

/** What a rank or its keeper says on the control channel. */
sealed interface RankMessage {
  /** Rank and size are those of the site's own MPI; a keeper gives -1 for what it cannot tell. */
  record Hello(boolean fromKeeper, int rank, int size, int processId, long ticket, String host)
      implements RankMessage {}

  /** A rank is about to call the site's own MPI_Init, which may never return. */
  record Entering() implements RankMessage {}

  /** A rank cannot join, and is about to say why. */
  record Unfit(long ticket) implements RankMessage {}

  /** A keeper is about to send its rank's records. */
  record Recording(int rank, long clock, String host) implements RankMessage {}

  /** A rank has no more credit to give to a sender, who has so much and could use more. */
  record Want(int sender, long held, long wanted) implements RankMessage {}

  record Abort(int status, String cause) implements RankMessage {}

  record Bye() implements RankMessage {}

  record Exit(int status, int signal, String cause) implements RankMessage {}
}
