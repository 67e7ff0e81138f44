package io.gridspan.portal.pages;

import io.gridspan.core.Sizes;
import io.gridspan.core.Texts;
import io.gridspan.core.agent.PartState;
import io.gridspan.core.api.JobState;
import io.gridspan.core.api.TraceView;
import io.gridspan.core.api.Visibility;
import io.gridspan.core.job.Placement;
import io.gridspan.core.job.Words;
import io.gridspan.core.trace.metadata.Field;
import io.gridspan.portal.guests.Reach;
import io.gridspan.portal.people.Role;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Values as pages show them. Templates know it as "show". */
public final class Wording {
  private static final int MAX_RANGES_CHARS = 24;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm 'UTC'", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** A script puts it into the reader's time zone. */
  public String time(Instant at) {
    return TIME.format(at);
  }

  /** From a start to an end, or to now. */
  public String elapsed(@Nullable Instant start, @Nullable Instant end) {
    if (start == null) {
      return "–";
    }
    long seconds =
        Duration.between(start, Objects.requireNonNullElseGet(end, Instant::now)).toSeconds();
    return seconds < 1 ? "< 1 s" : span(seconds);
  }

  /** The two largest units. */
  public String span(long seconds) {
    Duration span = Duration.ofSeconds(seconds);
    if (span.toDays() > 0) {
      return units(span.toDays(), "d", span.toHoursPart(), "h");
    }
    if (span.toHours() > 0) {
      return units(span.toHours(), "h", span.toMinutesPart(), "min");
    }
    return seconds < 60 ? seconds + " s" : units(span.toMinutes(), "min", seconds % 60, "s");
  }

  /** The seconds of the largest unit that a field can show this length of time in. */
  public int unit(int seconds) {
    if (seconds == 0) {
      return 60;
    }
    return IntStream.of(86_400, 3600, 60).filter(unit -> seconds % unit == 0).findFirst().orElse(1);
  }

  public String size(long bytes) {
    return Sizes.format(bytes);
  }

  public String count(long number, String thing) {
    return Texts.count(number, thing);
  }

  public String decimal(double number) {
    return String.format(Locale.ROOT, "%.1f", number);
  }

  public String words(List<String> words) {
    return Words.join(words);
  }

  public String lines(List<String> lines) {
    return String.join("\n", lines);
  }

  public String state(JobState state) {
    return state.name().charAt(0) + state.name().substring(1).toLowerCase(Locale.ROOT);
  }

  public String part(PartState state) {
    return switch (state) {
      case QUEUED -> "Queued";
      case BUILDING -> "Building";
      case PENDING -> "In Slurm's queue";
      case READY -> "At the start barrier";
      case RUNNING -> "Running";
      case COLLECTING -> "Sending results";
      case ENDED -> "Ended";
    };
  }

  /** Which ranks of MPI_COMM_WORLD the part at this place has. */
  public String ranks(Placement placement, int place) {
    int count = placement.sites().get(place).ranks();
    String ranges = placement.rangesOf(place).replace('-', '–');
    if (ranges.length() > MAX_RANGES_CHARS) {
      return count + " ranks";
    }
    return (count == 1 ? "rank " : "ranks ") + ranges;
  }

  /** What tells a trace from others of its name in a list. */
  public String origin(TraceView trace) {
    Map<String, String> said = trace.metadata();
    return Stream.of(
            trace.segment() == null ? "" : "segment",
            said.getOrDefault(Field.APPLICATION.key(), ""),
            said.getOrDefault(Field.SYSTEM.key(), ""),
            trace.owner(),
            trace.visibility() == Visibility.PRIVATE ? "private" : "")
        .filter(part -> !part.isEmpty())
        .collect(Collectors.joining(" · "));
  }

  public String role(Role role) {
    return switch (role) {
      case ADMIN -> "Administrator";
      case USER -> "Computing user";
      case GUEST -> "Guest";
    };
  }

  /** Whether commands that hold this address are of no use on another machine. */
  public boolean isLoopback(String url) {
    return Reach.isLoopback(url);
  }

  private static String units(long large, String largeUnit, long small, String smallUnit) {
    return large + " " + largeUnit + (small == 0 ? "" : " " + small + " " + smallUnit);
  }
}
