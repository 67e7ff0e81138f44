package io.gridspan.core.probe;

import io.gridspan.core.Texts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the probe's program has printed. Each reading is a line of words after {@code "probe: "},
 * and other lines are the launcher's. A GROUP is a site, or {@code *} for all.
 *
 * <pre>
 * site SITE RANKS                   host SITE NAME                  mpi SITE VERSION...
 * tcp SITE SETTING VALUE...         spawn SITE LAUNCH INIT          started SITE RANKS INIT
 * stream FROM TO BYTES_PER_SECOND   point FROM TO BYTES SECONDS     work FROM TO BYTES SECONDS
 * lap GROUP PATTERN BYTES SECONDS   swap GROUP RINGS BYTES SECONDS  complete GROUP
 * entered                           end
 * </pre>
 */
public final class Readings {
  private static final String MARK = "probe: ";

  /** Under each of a line's first one, two and three words: the words after them. */
  private final Map<List<String>, List<Words>> lines = new HashMap<>();

  /** The rest of a line. A word that is missing or malformed is an IllegalArgumentException. */
  public record Words(List<String> list) {
    public String word(int index) {
      Texts.require(index < list.size(), "the reading '" + text() + "' is cut short");
      return list.get(index);
    }

    public double number(int index) {
      double number = Double.parseDouble(word(index));
      Figures.check(number, "a reading");
      return number;
    }

    public String text() {
      return String.join(" ", list);
    }
  }

  public Readings(String output) {
    output.lines().filter(line -> line.contains(MARK)).forEach(this::add);
  }

  /** The lines that start with these words, without them. */
  public List<Words> all(String... start) {
    return lines.getOrDefault(List.of(start), List.of());
  }

  /** A later line replaces an earlier one. */
  public Optional<Words> last(String... start) {
    List<Words> all = all(start);
    return all.isEmpty() ? Optional.empty() : Optional.of(all.get(all.size() - 1));
  }

  public boolean has(String... start) {
    return !all(start).isEmpty();
  }

  List<Point> points(String... start) {
    return all(start).stream()
        .map(line -> new Point((long) line.number(0), line.number(1)))
        .toList();
  }

  private void add(String line) {
    String reading = line.substring(line.indexOf(MARK) + MARK.length());
    List<String> words = List.of(reading.strip().split("\\s+", -1));
    for (int count = 1; count <= Math.min(3, words.size()); count++) {
      lines
          .computeIfAbsent(words.subList(0, count), start -> new ArrayList<>())
          .add(new Words(words.subList(count, words.size())));
    }
  }
}
