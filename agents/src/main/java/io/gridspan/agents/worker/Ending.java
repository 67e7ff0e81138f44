package io.gridspan.agents.worker;

import io.gridspan.core.guest.GuestMessage;

/** Why a rank is no more, in words for the guest. */
public record Ending(Kind kind, String text) {
  static final Ending DETACHED = new Ending(Kind.DONE, "detached");

  public enum Kind {
    DONE,
    /** Its core joins again, as a new member. */
    LOST,
    FAILED
  }

  static Ending failed(String text) {
    return new Ending(Kind.FAILED, text);
  }

  static Ending of(GuestMessage.Ended ended) {
    Kind kind =
        switch (ended.reason()) {
          case OVER -> Kind.DONE;
          case LOST -> Kind.LOST;
          case REMOVED, REFUSED -> Kind.FAILED;
        };
    return new Ending(kind, ended.text());
  }
}
