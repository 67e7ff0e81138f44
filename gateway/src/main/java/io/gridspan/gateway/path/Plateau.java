package io.gridspan.gateway.path;

/** Notices when a rate that TCP was raising round by round has stopped growing. */
final class Plateau {
  static final double GROWTH = 1.15;
  private static final int FLAT_ROUNDS = 3;

  private double best;
  private int flatRounds;

  boolean isReachedWith(double rate) {
    if (rate > GROWTH * best) {
      best = rate;
      flatRounds = 0;
    } else {
      flatRounds++;
    }
    return flatRounds >= FLAT_ROUNDS;
  }

  void reset() {
    best = 0;
    flatRounds = 0;
  }
}
