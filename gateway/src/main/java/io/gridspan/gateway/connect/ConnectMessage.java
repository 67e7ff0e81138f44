package io.gridspan.gateway.connect;

/** What travels on the port channel. Texts hold one byte in each character. */
sealed interface ConnectMessage {
  enum Op {
    OPEN,
    CLOSE,
    PUBLISH,
    UNPUBLISH,
    LOOKUP,
    ACCEPT,
    CONNECT,
    /** Asks which sites of a new partner have gone since the two were paired. */
    MEET
  }

  enum Verdict {
    DONE,
    BAD_NAME,
    BAD_SERVICE,
    BAD_PORT,
    LOST,
    FULL,
    WITHDRAWN
  }

  /**
   * From a rank to its gateway, which passes it on under an id of its own.
   *
   * @param number an acceptor's context; in a meeting, the departures at the time of the pairing
   * @param members the caller's side; in a meeting, the other
   */
  record Request(
      Op op, int id, int timeoutMs, long number, String name, String port, Members members)
      implements ConnectMessage {
    static final int NO_TIMEOUT = -1;

    boolean hasTimeout() {
      return timeoutMs != NO_TIMEOUT;
    }

    Request withId(int other) {
      return new Request(op, other, timeoutMs, number, name, port, members);
    }
  }

  /**
   * The one reply that each request gets.
   *
   * @param number a pair's context; of a meeting, one bit for each site that has gone
   * @param departures how many the rank's gateway has seen so far
   * @param text a port, or the cause of an error
   * @param members the partner's side
   */
  record Answer(int id, Verdict verdict, long number, long departures, String text, Members members)
      implements ConnectMessage {
    static Answer of(int id, Verdict verdict, String text) {
      return new Answer(id, verdict, 0, 0, text, Members.NONE);
    }
  }

  /** To a rank, after the last frame from that site. The count includes this departure. */
  record Gone(int site, long departures) implements ConnectMessage {}

  /** A rank's reply: what it sends to that site from now on is meant for a later life of it. */
  record Heard(int site) implements ConnectMessage {}

  /** To a port's gateway, which answers the request now unless it has already. */
  record Withdraw(int id) implements ConnectMessage {}

  /** The sender's ranks have left MPI. The text is empty unless they failed. */
  record Closed(String failure) implements ConnectMessage {}

  /** The sender's last frame. The receiver closes the link, which shows that all have arrived. */
  record Leaving() implements ConnectMessage {}
}
