package io.gridspan.tests.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A recorded archive as otf2-print reads it, in the words of tally.h. Its calls must nest. */
public final class PrintedTrace {
  private static final Pattern EVENT = Pattern.compile("([A-Z_]+) +(\\d+) +(\\d+) *(.*)");
  private static final Pattern REGION = Pattern.compile("Region: \"(.*)\" <\\d+>");
  private static final Pattern JOINED = Pattern.compile("\"calls\" <\\d+>; UINT64; (\\d+)");
  private static final Pattern MESSAGE =
      Pattern.compile("<(\\d+)>\\), Communicator: \"(.*)\" <\\d+>, Tag: (\\d+), Length: (\\d+)");
  private static final Pattern COLLECTIVE =
      Pattern.compile(
          "Operation: (\\w+), Communicator: \"(.*)\" <\\d+>, Root: (\\w+).*, Sent: (\\d+), Received: (\\d+)");

  /** One end of a message. */
  public record End(String message, long time) {}

  private final String anchor;
  private final String definitions;
  private final Map<String, Long> calls = new TreeMap<>();
  private final List<End> sends = new ArrayList<>();
  private final List<End> receives = new ArrayList<>();
  private final List<String> others = new ArrayList<>();
  private final Map<Long, Deque<String>> open = new HashMap<>();
  private final Map<Integer, Long> lastTimes = new HashMap<>();
  private String lastCall = "";
  private long enters;
  private long firstTime = -1;
  private long lastTime;

  public PrintedTrace(Workspace here, String folder) {
    String path = folder + "/traces.otf2";
    Result printed = here.command("otf2-print", "-Werror", "-A", path).run().succeeded();
    assertThat(printed.err()).isEmpty();
    anchor = printed.out().substring(0, printed.out().indexOf("=== Global Definitions"));
    definitions = printed.out().substring(anchor.length(), printed.out().indexOf("=== Events"));
    printed.out().substring(anchor.length() + definitions.length()).lines().forEach(this::take);
    assertThat(open.values()).allSatisfy(stack -> assertThat(stack).isEmpty());
  }

  /** Empty if the archive does not have it. */
  public String property(String name) {
    Matcher match = Pattern.compile("GRIDSPAN::" + name + "\nProperty value +(.*)").matcher(anchor);
    return match.find() ? match.group(1) : "";
  }

  public String definitions() {
    return definitions;
  }

  public String siteOf(int rank) {
    String process = "Name: \"MPI Rank " + rank + "\" .*Parent: \"node::.*\" <(\\d+)>";
    String node = find(Pattern.compile(process), definitions).group(1);
    String place = "SYSTEM_TREE_NODE +" + node + " .*Parent: \"site::(.*)\"";
    return find(Pattern.compile(place), definitions).group(1);
  }

  public long enters() {
    return enters;
  }

  public double seconds() {
    return (lastTime - firstTime) / 1e9;
  }

  public long lastTimeOf(int rank) {
    return lastTimes.get(rank);
  }

  public List<End> sends() {
    return sends;
  }

  public List<End> receives() {
    return receives;
  }

  /** Calls, sends, collectives and cancelled requests. */
  public List<String> facts() {
    List<String> facts = new ArrayList<>(others);
    calls.forEach((call, count) -> facts.add(call + " " + count));
    sends.forEach(send -> facts.add(send.message()));
    return facts;
  }

  /** Every receive has a send of its own, which is earlier. */
  public void assertCausal() {
    Map<String, Deque<Long>> sent = new HashMap<>();
    for (End send : sends) {
      sent.computeIfAbsent(send.message(), key -> new ArrayDeque<>()).add(send.time());
    }
    for (End receive : receives) {
      Long time = sent.getOrDefault(receive.message(), new ArrayDeque<>()).poll();
      assertThat(time).as("the send of %s", receive).isNotNull().isLessThan(receive.time());
    }
  }

  private void take(String line) {
    Matcher event = EVENT.matcher(line);
    if (!event.matches()) {
      Matcher joined = JOINED.matcher(line);
      if (joined.find()) {
        calls.merge(lastCall, Long.parseLong(joined.group(1)) - 1, Long::sum);
      }
      return;
    }
    long location = Long.parseLong(event.group(2));
    int rank = (int) location;
    lastTime = Long.parseLong(event.group(3));
    firstTime = firstTime < 0 ? lastTime : firstTime;
    lastTimes.put(rank, lastTime);
    Deque<String> stack = open.computeIfAbsent(location, key -> new ArrayDeque<>());
    String fields = event.group(4);
    switch (event.group(1)) {
      case "ENTER" -> {
        stack.push(find(REGION, fields).group(1));
        lastCall = "calls " + rank + " " + stack.peek();
        calls.merge(lastCall, 1L, Long::sum);
        enters++;
      }
      case "LEAVE" -> assertThat(stack.poll()).isEqualTo(find(REGION, fields).group(1));
      case "MPI_SEND", "MPI_ISEND" -> sends.add(end(fields, rank, true));
      case "MPI_RECV", "MPI_IRECV" -> receives.add(end(fields, rank, false));
      case "MPI_COLLECTIVE_END", "NON_BLOCKING_COLLECTIVE_COMPLETE" ->
          others.add(
              "collective "
                  + rank
                  + find(COLLECTIVE, fields)
                      .replaceFirst(" $1 $2 $3 $4 $5")
                      .replaceFirst(",.*", ""));
      case "MPI_REQUEST_CANCELLED" -> others.add("cancelled " + rank);
      default -> {}
    }
  }

  /** A peer's location is its rank in the world. */
  private End end(String fields, int rank, boolean isSend) {
    Matcher message = find(MESSAGE, fields);
    String ends = isSend ? rank + " " + message.group(1) : message.group(1) + " " + rank;
    return new End(
        String.join(" ", "message", message.group(2), ends, message.group(3), message.group(4)),
        lastTime);
  }

  private static Matcher find(Pattern pattern, String text) {
    Matcher match = pattern.matcher(text);
    assertThat(match.find()).as("%s in %s", pattern, text).isTrue();
    return match;
  }
}
