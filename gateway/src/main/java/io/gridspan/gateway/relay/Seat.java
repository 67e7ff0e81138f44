package io.gridspan.gateway.relay;

/** One end of a link in a job's room: the site that sits there, and the one that it waits for. */
record Seat(String room, String from, String to) {
  Seat opposite() {
    return new Seat(room, to, from);
  }
}
