package io.gridspan.core.trace.otf2;

import io.gridspan.core.trace.Events.Kind;
import io.gridspan.core.trace.Selection;
import io.gridspan.core.trace.Timeline;
import io.gridspan.core.trace.spill.Cursor;
import io.gridspan.core.trace.spill.Pairs;
import io.gridspan.core.trace.spill.Records;
import io.gridspan.core.trace.spill.Sorter;
import io.gridspan.core.trace.spill.Spill;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Decides which messages a cut keeps. It matches sends with receives as MPI does, in the order in
 * which they were posted, and lists the exceptions to the rule that a record stays if it is inside.
 */
final class MessagePlan {
  private static final int MAX_REQUESTS = 200_000;
  private static final long NONE = -1;

  // The words of an end. The first two are its key, and the next three its order.
  private static final int KEY_WORDS = 2;
  private static final int POSTED_AT = 2;
  private static final int TIMELINE = 3;
  private static final int POSTING = 4;
  private static final int NUMBER = 5;
  private static final int TIME = 6;
  private static final int PEER = 7;
  private static final int WORDS = 8;

  /** A record that posts a receive, or with all its words a send that may yet be cancelled. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Posted(long number, long time, long[] send) {}

  private final Archive archive;
  private final List<Timeline> timelines;
  private final Selection selection;
  private final Window window;
  private final Sorter sends;
  private final Sorter receives;
  private final Sorter exceptions;
  private final Map<Long, Posted> requests = new LinkedHashMap<>();
  private long lastTick;

  MessagePlan(Archive archive, Selection selection, Window window, Spill spill) throws IOException {
    this.archive = archive;
    this.timelines = archive.definitions.timelines();
    this.selection = selection;
    this.window = window;
    sends = spill.sorter(WORDS);
    receives = spill.sorter(WORDS);
    exceptions = spill.groupingSorter(2);
    for (int timeline = 0; timeline < timelines.size(); timeline++) {
      collect(timeline);
    }
    decide(new Pairs(sends.sorted(), receives.sorted(), KEY_WORDS));
  }

  /** The time of the trace's last event. */
  long lastTick() {
    return lastTick;
  }

  /**
   * By timeline, the numbers of the records that go though they are inside the window, and of those
   * before it that post a receive which stays.
   */
  Records exceptions() throws IOException {
    return exceptions.sorted();
  }

  private void collect(int timeline) throws IOException {
    LocationEvents event = new LocationEvents(archive, timeline);
    while (event.next()) {
      lastTick = Math.max(lastTick, event.time());
      long number = event.record().number();
      switch (event.record().type()) {
        case EventType.SEND -> add(sends, end(timeline, event, number, event.time()));
        case EventType.RECV -> add(receives, end(timeline, event, number, event.time()));
        case EventType.ISEND -> post(event, end(timeline, event, number, event.time()));
        case EventType.IRECV_REQUEST -> post(event, new long[0]);
        case EventType.IRECV -> receive(timeline, event);
        case EventType.ISEND_COMPLETE -> settle(event.request());
        case EventType.REQUEST_CANCELLED -> requests.remove(event.request());
        default -> {}
      }
    }
    for (long request : List.copyOf(requests.keySet())) {
      settle(request);
    }
  }

  private void post(LocationEvents event, long[] send) throws IOException {
    settle(event.request());
    if (requests.size() == MAX_REQUESTS) {
      settle(requests.keySet().iterator().next());
    }
    requests.put(event.request(), new Posted(event.record().number(), event.time(), send));
  }

  private void settle(long request) throws IOException {
    Posted posted = requests.remove(request);
    if (posted != null) {
      add(sends, posted.send());
    }
  }

  private void receive(int timeline, LocationEvents event) throws IOException {
    Posted posted = requests.get(event.request());
    settle(event.request());
    if (posted == null || posted.send().length > 0) {
      add(receives, end(timeline, event, event.record().number(), event.time()));
    } else {
      add(receives, end(timeline, event, posted.number(), posted.time()));
    }
  }

  private long[] end(int timeline, LocationEvents event, long posting, long postedAt) {
    int peer = event.peer();
    long own = party(timeline);
    long parties = event.kind() == Kind.SEND ? own << 32 | party(peer) : party(peer) << 32 | own;
    long number = event.record().number();
    return new long[] {
      parties, event.channel(), postedAt, timeline, posting, number, event.time(), peer
    };
  }

  /** The threads of a rank are one party. */
  private long party(int timeline) {
    if (timeline == NONE) {
      return Integer.MAX_VALUE;
    }
    int rank = timelines.get(timeline).rank();
    return rank >= 0 ? 2L * rank : 2L * timeline + 1;
  }

  private static void add(Sorter ends, long[] words) throws IOException {
    for (long word : words) {
      ends.add(word);
    }
  }

  private void decide(Pairs messages) throws IOException {
    while (messages.next()) {
      boolean stays =
          (!messages.hasStart() || isSelected(messages.start()))
              && (!messages.hasEnd() || isSelected(messages.end()));
      if (messages.hasStart()) {
        note(messages.start(), stays);
      }
      if (messages.hasEnd()) {
        note(messages.end(), stays);
      }
    }
  }

  private boolean isSelected(Cursor end) {
    return window.contains(end.get(TIME))
        && selection.includes(timelines.get(end.getInt(TIMELINE)))
        && (end.get(PEER) == NONE || selection.includes(timelines.get(end.getInt(PEER))));
  }

  private void note(Cursor end, boolean stays) throws IOException {
    if (end.get(POSTING) != end.get(NUMBER) && stays != window.contains(end.get(POSTED_AT))) {
      exceptions.put(end.get(TIMELINE)).add(end.get(POSTING));
    }
    if (!stays && window.contains(end.get(TIME))) {
      exceptions.put(end.get(TIMELINE)).add(end.get(NUMBER));
    }
  }
}
