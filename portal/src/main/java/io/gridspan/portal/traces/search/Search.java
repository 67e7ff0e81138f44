package io.gridspan.portal.traces.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.Texts;
import io.gridspan.portal.common.Paging;
import io.gridspan.portal.traces.words.Tokens;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * What is looked for, as the parameters of a URL. An instance is checked, and all its conditions
 * must hold.
 */
public final class Search {
  static final int DEFAULT_LIMIT = 50;
  private static final int MAX_CONDITIONS = 32;
  private static final int MAX_CHARS = 5000;
  private static final List<String> LISTS = List.of("q", "where", "region", "id");
  private static final List<String> SINGLES =
      List.of(
          "minRanks",
          "maxRanks",
          "minSeconds",
          "maxSeconds",
          "minMpi",
          "maxMpi",
          "in",
          "all",
          "sort",
          "cursor",
          "limit");

  private final Map<String, List<String>> parameters = new LinkedHashMap<>();
  final List<String> words;
  final List<Choice> choices;
  final Range ranks;
  final Range seconds;
  final Range mpiPercent;
  final Order order;
  final Set<Long> ids;

  /** One value in one list. */
  public record Choice(String facet, String value) {
    static Choice parse(String text) {
      String[] parts = text.split("[:=]", 2);
      Texts.require(
          parts.length == 2 && !parts[1].isBlank(), "where must be KEY:VALUE, not '" + text + "'");
      return Facets.choice(parts[0], parts[1].strip());
    }

    public String parameter() {
      return facet + ":" + value;
    }

    public String label() {
      return Facets.label(facet);
    }
  }

  /** It includes its ends. A trace without figures is only in the range that has none. */
  record Range(double least, double most) {
    boolean includes(double value) {
      return (value >= least && value <= most) || (least < 0 && Double.isInfinite(most));
    }
  }

  public Search(Map<String, List<String>> given) {
    given.forEach(this::take);
    words = Tokens.words(text("q")).stream().distinct().toList();
    choices = all("where").stream().map(Choice::parse).distinct().toList();
    parameters.computeIfPresent(
        "where", (k, v) -> choices.stream().map(Choice::parameter).toList());
    Texts.require(
        words.size() + choices.size() + all("region").size() <= MAX_CONDITIONS,
        "a search may have " + MAX_CONDITIONS + " words, values and regions");
    ranks = range("Ranks", "number of ranks");
    seconds = range("Seconds", "duration");
    mpiPercent = range("Mpi", "share of time in MPI");
    order = Order.parse(text("sort"));
    ids = all("id").stream().map(id -> whole("id", id)).collect(Collectors.toSet());
    Texts.require(
        limit() >= 1 && limit() <= Paging.MAX_LIMIT,
        "the limit must be from 1 to " + Paging.MAX_LIMIT);
    Texts.require(text("all").matches("|true|false"), "all must be true or false");
  }

  public List<String> all(String name) {
    return parameters.getOrDefault(name, List.of());
  }

  public String text(String name) {
    return String.join(" ", all(name));
  }

  public List<Choice> choices() {
    return choices;
  }

  /** The id of the experiment that the search stays in, or 0. */
  public long experiment() {
    return all("in").isEmpty() ? 0 : whole("in", text("in"));
  }

  /** Whether others' private traces are included, which is for administrators. */
  public boolean isOfEveryone() {
    return text("all").equals("true");
  }

  public long offset() {
    return all("cursor").isEmpty() ? 0 : whole("cursor", text("cursor"));
  }

  public long limit() {
    return all("limit").isEmpty() ? DEFAULT_LIMIT : whole("limit", text("limit"));
  }

  /** Whether anything is left out, but by the experiment. */
  public boolean isNarrowed() {
    return !Set.of("in", "all", "sort", "cursor", "limit").containsAll(parameters.keySet());
  }

  /** Whether it has words of which none can be looked for, as "?". */
  boolean isHopeless() {
    return words.isEmpty() && !text("q").replace("*", "").isBlank();
  }

  /** For after a URL's question mark. */
  public String query() {
    return query(parameters);
  }

  /** The query of the first page with other values for a parameter, which are not checked. */
  public String queryWith(String name, List<String> values) {
    Map<String, List<String>> changed = new LinkedHashMap<>(parameters);
    changed.remove("cursor");
    changed.put(name, values);
    return query(changed);
  }

  private static String query(Map<String, List<String>> parameters) {
    StringJoiner query = new StringJoiner("&");
    parameters.forEach(
        (name, values) ->
            values.forEach(
                value ->
                    query.add(name + "=" + URLEncoder.encode(value, UTF_8).replace("%3A", ":"))));
    return query.toString();
  }

  private void take(String name, List<String> texts) {
    Texts.require(
        LISTS.contains(name) || SINGLES.contains(name),
        "there is no parameter '%s'; a search has %s, %s"
            .formatted(name, String.join(", ", LISTS), String.join(", ", SINGLES)));
    List<String> values =
        texts.stream()
            .map(text -> Texts.any(text, name, MAX_CHARS).strip())
            .filter(text -> !text.isEmpty())
            .distinct()
            .toList();
    Texts.require(values.size() <= 1 || LISTS.contains(name), name + " is given twice");
    if (!values.isEmpty()) {
      parameters.put(name, values);
    }
  }

  private Range range(String name, String what) {
    Range range =
        new Range(
            number("min" + name, what, -1), number("max" + name, what, Double.POSITIVE_INFINITY));
    Texts.require(range.least() <= range.most(), "the least " + what + " is above the most");
    return range;
  }

  private double number(String name, String what, double absent) {
    String text = text(name);
    Texts.require(
        text.matches("(([0-9]{1,18}\\.?[0-9]{0,30}|\\.[0-9]{1,30})([eE][-+]?[0-9]{1,2})?)?"),
        "the %s must be a number such as 4 or 0.5, not '%s'".formatted(what, text));
    return text.isEmpty() ? absent : Double.parseDouble(text);
  }

  private static long whole(String name, String text) {
    Texts.require(
        text.matches("[0-9]{1,18}"), name + " must be a whole number, not '" + text + "'");
    return Long.parseLong(text);
  }
}
