package io.gridspan.core.trace.otf2;

import io.gridspan.core.trace.Events.Kind;
import io.gridspan.core.trace.spill.Cursor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Copies a location's records in a window. A call or {@link Bracket} that reaches into the window
 * has its first record moved to the window's start, and its last to the end.
 */
final class LocationCut {
  private static final int MAX_BRACKETS = 200_000;
  private static final byte[] NOTHING = {};

  /** A call or bracket that is open. */
  private static final class Span {
    final long number;

    /** Kept only from before the window. */
    byte[] opener = NOTHING;

    /** For a call, a leave that is made up until the real one is read. */
    byte[] closer = NOTHING;

    /** The bracket with the same key that this one is nested in. */
    @Nullable Span outer;

    Span(long number) {
      this.number = number;
    }
  }

  private final LocationEvents event;
  private final Window window;
  private final Cursor exceptions;
  private final CutOutput out;
  private final List<Span> calls = new ArrayList<>();
  private final Map<Bracket.Key, Span> brackets = new LinkedHashMap<>();
  private int openBrackets;
  private long nextException = -1;

  LocationCut(LocationEvents event, Window window, Cursor exceptions, CutOutput out) {
    this.event = event;
    this.window = window;
    this.exceptions = exceptions;
    this.out = out;
  }

  void write() throws IOException {
    boolean more = event.next();
    for (; more && event.time() < window.first(); more = event.next()) {
      follow();
    }
    for (Span span : openSpans()) {
      out.event(window.first(), span.opener);
    }
    for (; more && event.time() <= window.last(); more = event.next()) {
      if (follow()) {
        out.copy(event, window.last());
      }
    }
    List<Span> atEnd = window.isWhole() ? List.of() : openSpans();
    for (; more; more = event.next()) {
      follow();
    }
    for (int i = atEnd.size() - 1; i >= 0; i--) {
      if (atEnd.get(i).closer.length > 0) {
        out.event(window.last(), atEnd.get(i).closer);
      }
    }
  }

  /** Keeps track of what is open, and says whether the record would stay inside the window. */
  private boolean follow() throws IOException {
    if (event.kind() == Kind.ENTER) {
      Span call = open();
      call.closer = madeUpLeave();
      calls.add(call);
      return true;
    }
    if (event.kind() == Kind.LEAVE) {
      close(calls.remove(event.depth()));
      return true;
    }
    int type = event.record().type();
    if (type == EventType.LEAVE || type == EventType.CONTEXT_LEAVE) {
      return window.isWhole(); // Its call was never entered.
    }
    Bracket bracket = Bracket.of(event);
    boolean isOfMessage = event.kind() != Kind.OTHER || type == EventType.IRECV_REQUEST;
    boolean stays = !isOfMessage || window.contains(event.time()) != isException();
    return bracket == null ? stays : follow(bracket, stays);
  }

  private boolean follow(Bracket bracket, boolean stays) {
    Bracket.Key key = bracket.key();
    Span known = brackets.get(key);
    if (bracket.role() == Bracket.Role.OPENS) {
      if (known != null && key.isRequest()) {
        forget(key, known); // Its id is used again.
      }
      if (stays) {
        remember(key, open());
      }
      return stays;
    }
    if (known != null && bracket.role() == Bracket.Role.CLOSES) {
      forget(key, known);
      if (stays) {
        close(known);
      }
    }
    boolean isOrphan = known == null && key.isRequest() && event.kind() == Kind.OTHER;
    return stays && !isOrphan;
  }

  private void remember(Bracket.Key key, Span span) {
    if (openBrackets == MAX_BRACKETS) {
      Map.Entry<Bracket.Key, Span> oldest = brackets.entrySet().iterator().next();
      forget(oldest.getKey(), oldest.getValue());
    }
    span.outer = brackets.put(key, span);
    openBrackets++;
  }

  private void forget(Bracket.Key key, Span span) {
    openBrackets--;
    if (span.outer == null) {
      brackets.remove(key);
    } else {
      brackets.put(key, span.outer);
    }
  }

  private Span open() {
    Span span = new Span(event.record().number());
    if (event.time() < window.first()) {
      span.opener = event.record().copy();
    }
    return span;
  }

  private void close(Span span) {
    if (event.time() > window.last()) {
      span.closer = event.record().copy();
    }
  }

  private byte[] madeUpLeave() throws IOException {
    ChunkReader enter = event.record();
    return out.leave(enter.type() + 1, (int) enter.fields().u32());
  }

  private List<Span> openSpans() {
    List<Span> spans = new ArrayList<>(calls);
    for (Span innermost : brackets.values()) {
      for (Span span = innermost; span != null; span = span.outer) {
        spans.add(span);
      }
    }
    spans.sort(Comparator.comparingLong(span -> span.number));
    return spans;
  }

  private boolean isException() throws IOException {
    long number = event.record().number();
    while (nextException < number) {
      nextException = exceptions.next() ? exceptions.get(1) : Long.MAX_VALUE;
    }
    return nextException == number;
  }
}
