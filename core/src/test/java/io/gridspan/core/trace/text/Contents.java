package io.gridspan.core.trace.text;

import io.gridspan.core.trace.Definitions;
import io.gridspan.core.trace.Events;
import io.gridspan.core.trace.Trace;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * All that a trace holds, in ticks. Reading it fails with an AssertionError if the trace breaks a
 * promise of {@link Events}.
 */
public record Contents(
    Definitions definitions, List<Call> calls, List<End> sends, List<End> receives, long lastTick) {
  /** The end of a call that is never left. */
  public static final long NEVER = Long.MAX_VALUE;

  public record Call(int timeline, String region, long entered, long left) {}

  /** One end of a message. */
  public record End(int timeline, int peer, long time, long bytes, long channel) {}

  public static Contents of(Trace trace) throws IOException {
    Contents read =
        new Contents(
            trace.definitions(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), 0);
    long last = 0;
    for (int timeline = 0; timeline < read.definitions.timelines().size(); timeline++) {
      try (Events events = trace.events(timeline)) {
        last = Math.max(last, read.add(timeline, events));
      }
    }
    return new Contents(read.definitions, read.calls, read.sends, read.receives, last);
  }

  public List<Call> completedCalls() {
    return calls.stream().filter(call -> call.left() != NEVER).toList();
  }

  public String warning() {
    return definitions.properties().getOrDefault("warning", "");
  }

  private long add(int timeline, Events events) throws IOException {
    Map<Call, Integer> open = new HashMap<>();
    long time = 0;
    while (events.next()) {
      require(events.time() >= time, "the time falls");
      time = events.time();
      switch (events.kind()) {
        case ENTER -> open.merge(new Call(timeline, region(events), time, NEVER), 1, Integer::sum);
        case LEAVE -> {
          Call call = new Call(timeline, region(events), events.entered(), NEVER);
          require(open.merge(call, -1, Integer::sum) >= 0, "a call is left that is not open");
          calls.add(new Call(timeline, call.region(), call.entered(), time));
        }
        case SEND -> sends.add(end(timeline, events));
        case RECEIVE -> receives.add(end(timeline, events));
        case OTHER -> {}
      }
    }
    open.forEach((call, count) -> calls.addAll(Collections.nCopies(count, call)));
    return time;
  }

  private String region(Events event) {
    return definitions.regions().get(event.region()).name();
  }

  private End end(int timeline, Events event) {
    int peer = event.peer();
    require(peer >= -1 && peer < definitions.timelines().size(), "a peer is no timeline");
    require(event.bytes() >= 0, "a message's length is negative");
    return new End(timeline, peer, event.time(), event.bytes(), event.channel());
  }

  private static void require(boolean promise, String otherwise) {
    if (!promise) {
      throw new AssertionError(otherwise);
    }
  }
}
