package io.gridspan.agents.cli;

import io.gridspan.core.Texts;
import io.gridspan.core.api.JobRequest;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time, written with units or in any of the six forms of sbatch's --time. */
final class TimeSpans {
  private static final String N = "([0-9]{1,9})";
  private static final long[] DAYS_TO_SECONDS = {86_400, 3600, 60, 1};

  /** Each has a group for days, hours, minutes and seconds; the first that fits counts. */
  private static final String[] FORMS = {
    "(?=.)(?:#d)?(?:#h)?(?:#m)?(?:#s)?", "()()#(?::#)?", "()#:#:#", "#-#(?::#(?::#)?)?"
  };

  private TimeSpans() {}

  /** A time-out, in which a bare number is seconds. */
  static int timeout(String option, String text) {
    String bare = text.strip();
    return parse(option, bare.matches(N) ? bare + "s" : text, "90s, 5m, 1h30m or 45 for seconds");
  }

  /** A job's time limit, in which a bare number is minutes, as for sbatch. */
  static int limit(String option, String text) {
    return parse(option, text, "90s, 1h30m, 2-12:00:00 or 45 for minutes");
  }

  private static int parse(String option, String text, String examples) {
    for (String form : FORMS) {
      Matcher match =
          Pattern.compile(form.replace("#", N)).matcher(text.strip().toLowerCase(Locale.ROOT));
      if (match.matches()) {
        long seconds = 0;
        for (int unit = 0; unit < DAYS_TO_SECONDS.length; unit++) {
          String digits = match.group(unit + 1);
          if (digits != null && !digits.isEmpty()) {
            seconds += Long.parseLong(digits) * DAYS_TO_SECONDS[unit];
          }
        }
        Texts.require(seconds <= JobRequest.MAX_SECONDS, option + " may be 365 days at most");
        return (int) seconds;
      }
    }
    throw new IllegalArgumentException(
        option + " takes a time such as " + examples + ", not '" + text + "'");
  }
}
