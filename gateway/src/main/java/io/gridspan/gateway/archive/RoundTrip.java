package io.gridspan.gateway.archive;

/** Another clock showed {@code theirs} at some moment between two times of ours. */
public record RoundTrip(long asked, long theirs, long answered) {
  public long length() {
    return answered - asked;
  }

  /** What to add to their time to get ours, if both ways took equally long. */
  long offset() {
    return asked + length() / 2 - theirs;
  }
}
