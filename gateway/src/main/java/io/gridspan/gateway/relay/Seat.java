package io.gridspan.gateway.relay;

/**
 * One end of a link's stream in a job's room: the site that sits there, and the one that it waits
 * for.
 */
public record Seat(String room, String from, String to, int stream) {
  Seat opposite() {
    return new Seat(room, to, from, stream);
  }
}
