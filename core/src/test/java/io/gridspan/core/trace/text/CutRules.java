package io.gridspan.core.trace.text;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.Ranks;
import io.gridspan.core.trace.Selection;
import io.gridspan.core.trace.Timeline;
import io.gridspan.core.trace.text.Contents.Call;
import io.gridspan.core.trace.text.Contents.End;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Works out from a trace's contents what a cut must hold, and compares. */
public final class CutRules {
  private final Contents whole;
  private final Selection selection;
  private final long first;
  private final long last;

  /** A call or message, whose times count from the first call or message of its trace. */
  private record Span(String where, String what, long start, long end) {}

  private CutRules(Contents whole, Selection selection) {
    this.whole = whole;
    this.selection = selection;
    first = selection.firstTick(whole.definitions().ticksPerSecond());
    last = Math.min(whole.lastTick(), selection.lastTick(whole.definitions().ticksPerSecond()));
  }

  /** Its edges are often an event's own time, the same, or beyond the end. */
  static Selection anySelection(Contents whole, Random random) {
    long one = anyTick(whole, random);
    long other = random.nextInt(10) == 0 ? one : anyTick(whole, random);
    BitSet ranks = BitSet.valueOf(new long[] {random.nextLong()});
    ranks.set(random.nextInt(whole.definitions().ranks()));
    long ticksPerSecond = whole.definitions().ticksPerSecond();
    return new Selection(
        Desk.seconds(Math.min(one, other), ticksPerSecond),
        random.nextInt(8) == 0 ? null : Desk.seconds(Math.max(one, other), ticksPerSecond),
        random.nextBoolean() ? null : Ranks.of(ranks));
  }

  private static long anyTick(Contents whole, Random random) {
    Call call = whole.calls().get(random.nextInt(whole.calls().size()));
    return switch (random.nextInt(3)) {
      case 0 -> call.entered();
      case 1 -> Math.min(call.left(), whole.lastTick());
      default -> random.nextLong(whole.lastTick() + whole.lastTick() / 8 + 1);
    };
  }

  /** Cuts the file, and gives the cut if it is right. */
  public static Path check(Desk desk, Path file, Format format, Selection selection)
      throws IOException {
    Contents whole = desk.read(file);
    Path cut = desk.cut(file, selection);
    Contents part = desk.read(cut);
    List<Span> expected = new CutRules(whole, selection).spans();
    List<Span> found = new CutRules(part, Selection.EVERYTHING).spans();
    assertThat(tally(found, part)).as("%s", selection).isEqualTo(tally(expected, whole));
    assertThat(part.warning()).doesNotContain("without a B", "lack a start", "bracket");
    if (format == Format.PAJE) {
      assertThat(part.definitions().timelines()).isEqualTo(whole.definitions().timelines());
      PjDump.of(cut).assertAgreesWith(part);
    }
    return cut;
  }

  private List<Span> spans() {
    List<Span> spans = new ArrayList<>();
    for (Call call : whole.calls()) {
      long start = Math.max(first, call.entered());
      long end = Math.min(last, call.left());
      if (start <= end && selection.includes(timeline(call.timeline()))) {
        boolean staysOpen = call.left() == Contents.NEVER && last == whole.lastTick();
        String what = call.region() + (staysOpen ? ", never left" : "");
        spans.add(new Span(timeline(call.timeline()).name(), what, start, staysOpen ? start : end));
      }
    }
    Map<Long, End> receives = whole.receives().stream().collect(toMap(End::channel, end -> end));
    assertThat(receives).hasSameSizeAs(whole.sends());
    for (End send : whole.sends()) {
      End receive = receives.get(send.channel());
      if (receive != null && holds(send) && holds(receive)) {
        String what = send.bytes() + " bytes to " + timeline(receive.timeline()).name();
        spans.add(new Span(timeline(send.timeline()).name(), what, send.time(), receive.time()));
      }
    }
    return spans;
  }

  private Timeline timeline(int number) {
    return whole.definitions().timelines().get(number);
  }

  private boolean holds(End end) {
    return first <= end.time()
        && end.time() <= last
        && selection.includes(timeline(end.timeline()));
  }

  /** In picoseconds, since a cut may need a coarser or allow a finer tick than its source. */
  private static Map<Span, Long> tally(List<Span> spans, Contents of) {
    long origin = spans.stream().mapToLong(Span::start).min().orElse(0);
    double scale = 1e12 / of.definitions().ticksPerSecond();
    return spans.stream()
        .map(
            span ->
                new Span(
                    span.where(),
                    span.what(),
                    Math.round((span.start() - origin) * scale),
                    Math.round((span.end() - origin) * scale)))
        .collect(groupingBy(span -> span, counting()));
  }
}
