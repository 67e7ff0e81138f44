package io.gridspan.portal.analysis;

import io.gridspan.core.Texts;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.traces.TraceContents;
import io.gridspan.portal.traces.TraceService;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Opens traces that are ready, singly or to compare them, for those who may see them. */
@Service
public class Overviews {
  private static final int MAX_COMPARED = 16;

  private final TraceService traces;
  private final TraceContents contents;

  Overviews(TraceService traces, TraceContents contents) {
    this.traces = traces;
    this.contents = contents;
  }

  public Overview of(Caller caller, long id) {
    return new Overview(traces.get(caller, id), contents.index(caller, id));
  }

  public Comparison compare(Caller caller, @Nullable List<Long> ids) {
    List<Long> distinct =
        Texts.list(ids, "id", TraceService.MAX_SELECTED).stream().distinct().toList();
    Texts.require(
        distinct.size() >= 2 && distinct.size() <= MAX_COMPARED,
        "choose from 2 to %d traces to compare, not %d".formatted(MAX_COMPARED, distinct.size()));
    return new Comparison(distinct.stream().map(id -> of(caller, id)).toList());
  }
}
