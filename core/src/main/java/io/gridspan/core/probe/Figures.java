package io.gridspan.core.probe;

import io.gridspan.core.Texts;

/** The check of a measured number, which may come from a file that someone has edited. */
final class Figures {
  private Figures() {}

  static void check(double value, String field) {
    Texts.require(Double.isFinite(value) && value >= 0, field + " must be 0 or more, not " + value);
  }
}
