package io.gridspan.portal.analysis;

import io.gridspan.core.trace.index.Profile;
import io.gridspan.portal.common.Refusal;
import java.util.Arrays;
import java.util.Locale;

/** A figure of a region, by which tables are sorted and traces compared. */
enum Measure {
  CALLS("calls"),
  INCLUSIVE("inclusive_seconds"),
  EXCLUSIVE("exclusive_seconds"),
  /** Of the exclusive time of all regions. */
  SHARE("exclusive_share"),
  MEAN("mean_seconds"),
  LONGEST("longest_seconds"),
  IMBALANCE("imbalance");

  private final String column;

  Measure(String column) {
    this.column = column;
  }

  static Measure named(String word) {
    try {
      return valueOf(word.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      String known = Arrays.toString(values()).toLowerCase(Locale.ROOT);
      throw Refusal.invalid("there is no measure '" + word + "'; the measures are " + known);
    }
  }

  static double allSeconds(Profile profile) {
    return profile.rows().stream().mapToDouble(Profile.Row::exclusiveSeconds).sum();
  }

  /** Its heading in CSV. */
  String column() {
    return column;
  }

  double of(Profile.Row row, double allSeconds) {
    return switch (this) {
      case CALLS -> (double) row.calls();
      case INCLUSIVE -> row.inclusiveSeconds();
      case EXCLUSIVE -> row.exclusiveSeconds();
      case SHARE -> allSeconds == 0 ? 0 : row.exclusiveSeconds() / allSeconds;
      case MEAN -> row.inclusiveSeconds() / (double) row.calls();
      case LONGEST -> row.longestSeconds();
      case IMBALANCE -> row.imbalance();
    };
  }
}
