package io.gridspan.gateway.link;

import io.gridspan.core.job.Outcome;

/** What gateways say to each other, apart from the chunks that carry their ranks' frames. */
public sealed interface LinkMessage {
  /** The first message in each direction of a connection. */
  record Hello(String from, String to, Place place, Terms terms) implements LinkMessage {}

  /**
   * Which stream of which link a connection is to be.
   *
   * @param token names the link at the sender; 0 says that the sender's gateway has died
   * @param peerToken names it at the receiver, or is 0 if the sender has yet to learn that
   */
  record Place(long token, long peerToken, int stream) {}

  /** A hello in another version of the protocol, of which no more can be understood. */
  record ForeignHello(int protocol, String version) implements LinkMessage {}

  /** The listener's answer in place of its hello, and the last words on a link. */
  record Refused(String reason) implements LinkMessage {}

  record Heartbeat() implements LinkMessage {}

  /** Asks for a receipt with this number, which is not 0. */
  record Ping(int number) implements LinkMessage {}

  /** The packet that is due next in each lane, and the ping that this answers or 0. */
  record Receipt(int nextPlain, int nextBulk, int ping) implements LinkMessage {}

  /** The streams that the sender wants, and the bytes that it has had in one round trip. */
  record Needs(int streams, long productBytes) implements LinkMessage {}

  /** The sender of this message waited so long for so many bytes that were on their way. */
  record Arrival(long bytes, long waitedNs) implements LinkMessage {}

  /** Every rank of the site is in MPI_Init. */
  record Ready() implements LinkMessage {}

  /** A rank, named here for the user, has exited without calling MPI_Init. */
  record Skipped(String rank) implements LinkMessage {}

  /** Every rank of the site has exited, and none in a way that ends the job. */
  record Finished(Outcome outcome) implements LinkMessage {}

  /**
   * The job has failed.
   *
   * @param origin the site that saw the failure first
   * @param lostSite whether that site only saw another one go, which may know a better cause
   */
  record Failed(int origin, boolean lostSite, Outcome outcome) implements LinkMessage {}

  /** What the home site of a recorded job and another say to each other. */
  sealed interface OfRecording extends LinkMessage {}

  /** The next bytes of a keeper's stream, or a note of the gateway's. */
  @SuppressWarnings("ArrayRecordComponent") // They pass through, and are never compared.
  record Records(int stream, byte[] bytes) implements OfRecording {}

  /** The home site has written so many more bytes, and perhaps wants no others. */
  record Stored(int bytes, boolean enough) implements OfRecording {}

  record AskTime() implements OfRecording {}

  record Time(long nanoseconds) implements OfRecording {}

  /** The site has sent all its records; from the home site, that it has them. */
  record Recorded() implements OfRecording {}
}
