package io.gridspan.portal.pages;

import io.gridspan.core.api.JobState;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Which jobs a list holds, and the addresses of the lists next to it. */
public record JobFilter(@Nullable JobState state, boolean everyones) {
  public String withState(@Nullable JobState other) {
    return new JobFilter(other, everyones).from(null);
  }

  public String withEveryones(boolean other) {
    return new JobFilter(state, other).from(null);
  }

  public String from(@Nullable Long cursor) {
    StringJoiner url = new StringJoiner("&", "/jobs?", "").setEmptyValue("/jobs");
    if (state != null) {
      url.add("state=" + state);
    }
    if (everyones) {
      url.add("all=true");
    }
    if (cursor != null) {
      url.add("cursor=" + cursor);
    }
    return url.toString();
  }
}
