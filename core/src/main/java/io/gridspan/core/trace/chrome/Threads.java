package io.gridspan.core.trace.chrome;

import io.gridspan.core.trace.Limits;
import io.gridspan.core.trace.Timeline;
import io.gridspan.core.trace.text.Flaw;
import io.gridspan.core.trace.text.NameBudget;
import io.gridspan.core.trace.text.Names;
import io.gridspan.core.trace.text.RankNames;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A trace's processes and threads, numbered as they appear, and the timelines they become. */
final class Threads {
  /** The name of the process to which an export gives the timelines that have no rank. */
  static final String NO_RANK = "no rank";

  private static final Label NO_LABEL = new Label("", "", "");
  private static final int NUMBER_DIGITS = 20;

  private final NameBudget budget;
  private final Names pids;
  private final Names tids;
  private final Map<Integer, String> processNames = new HashMap<>();
  private final Map<Integer, Label> labels = new HashMap<>();
  private final BitSet active = new BitSet();

  private record Label(String name, String site, String host) {}

  /** A timeline, and the number of its thread. */
  record Listed(int thread, Timeline timeline) {}

  Threads(NameBudget budget) {
    this.budget = budget;
    this.pids = new Names("processes", Limits.TIMELINES, budget);
    this.tids = new Names("threads", Limits.TIMELINES, budget);
  }

  /** The number of the thread that this event happened on. */
  int of(Event event) throws Flaw {
    int thread = thread(event);
    active.set(thread);
    return thread;
  }

  void describe(Event metadata) throws Flaw {
    String kind = metadata.name.toString();
    if (kind.equals("process_name")) {
      processNames.put(process(metadata), keep(metadata.givenName));
    } else if (kind.equals("thread_name")) {
      labels.put(
          thread(metadata),
          new Label(keep(metadata.givenName), keep(metadata.site), keep(metadata.host)));
    }
  }

  private String keep(Event.Text text) throws Flaw {
    return text.length == 0 ? "" : budget.keep(text.toString());
  }

  private int process(Event event) throws Flaw {
    return pids.number(0, event.pid.chars, 0, event.pid.length);
  }

  private int thread(Event event) throws Flaw {
    return tids.number(process(event), event.tid.chars, 0, event.tid.length);
  }

  String pid(int thread) {
    return pids.name(tids.scope(thread));
  }

  /**
   * Processes called like "rank 3" have that rank, and the others the next ones in order of pid.
   * Profilers name many that do nothing, so only a named rank has timelines without events.
   */
  List<Listed> list(String host) throws Flaw {
    int[] ranks = new int[pids.size()];
    Arrays.setAll(ranks, process -> RankNames.rankOf(processName(process)));
    BitSet isNamed = new BitSet();
    IntStream.range(0, ranks.length)
        .filter(process -> ranks[process] >= 0 || processName(process).equals(NO_RANK))
        .forEach(isNamed::set);
    List<Integer> threads =
        IntStream.range(0, tids.size())
            .filter(thread -> active.get(thread) || isNamed.get(tids.scope(thread)))
            .boxed()
            .sorted(
                Comparator.comparing(this::pid, Threads::compareIds)
                    .thenComparing(tids::name, Threads::compareIds))
            .toList();
    int next = Arrays.stream(ranks).max().orElse(-1) + 1;
    Listed[] listed = new Listed[threads.size()];
    for (int i = 0; i < listed.length; i++) {
      int thread = threads.get(i);
      int process = tids.scope(thread);
      if (ranks[process] < 0 && !isNamed.get(process) && next < Limits.TIMELINES) {
        ranks[process] = next++;
      }
      Label label = labels.getOrDefault(thread, NO_LABEL);
      String name =
          isNamed.get(process) && !label.name().isEmpty() ? label.name() : fullName(thread, label);
      String itsHost = label.host().isEmpty() ? budget.keep(host) : label.host();
      listed[i] = new Listed(thread, new Timeline(name, ranks[process], label.site(), itsHost));
    }
    Arrays.sort(listed, (a, b) -> Integer.compareUnsigned(a.timeline.rank(), b.timeline.rank()));
    return List.of(listed);
  }

  private String processName(int process) {
    return processNames.getOrDefault(process, "");
  }

  private String fullName(int thread, Label label) throws Flaw {
    String process = shown(processName(tids.scope(thread)), "process", pid(thread));
    return budget.keep(process + " / " + shown(label.name(), "thread", tids.name(thread)));
  }

  private static String shown(String name, String kind, String id) {
    if (!name.isBlank()) {
      return name.strip();
    }
    return id.isEmpty() ? kind : isNumber(id) ? kind + " " + id : id;
  }

  /** Numbers by their size, and then texts. */
  private static int compareIds(String a, String b) {
    int order = Boolean.compare(isNumber(b), isNumber(a));
    if (order == 0 && isNumber(a)) {
      order = Boolean.compare(b.charAt(0) == '-', a.charAt(0) == '-');
      order = order == 0 ? Integer.compare(a.length(), b.length()) : order;
    }
    return order == 0 ? a.compareTo(b) : order;
  }

  private static boolean isNumber(String id) {
    int first = id.startsWith("-") ? 1 : 0;
    boolean digits = id.length() > first && id.length() <= NUMBER_DIGITS;
    for (int i = first; digits && i < id.length(); i++) {
      digits = id.charAt(i) >= '0' && id.charAt(i) <= '9';
    }
    return digits;
  }
}
