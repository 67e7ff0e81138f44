package io.gridspan.tests.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One direction of a link, as --stats reports it. */
public record Link(String from, String to, long messages, long payloadBytes, long wireBytes) {
  private static final Pattern INNER_OBJECT = Pattern.compile("\\{\"from\"[^{}\\[]*}");

  public static List<Link> parse(String json) {
    assertThat(json).matches("(?s)\\{\\s*\"links\":\\s*\\[.*]\\s*}\\s*");
    return INNER_OBJECT.matcher(json).results().map(MatchResult::group).map(Link::of).toList();
  }

  public static Link between(String from, String to, String json) {
    return parse(json).stream()
        .filter(link -> link.from.equals(from) && link.to.equals(to))
        .findFirst()
        .orElseThrow(() -> missing(from, to, json));
  }

  /** A counter that only the process of the sending site reports, such as "breaks". */
  public static long counter(String name, String from, String to, String json) {
    return INNER_OBJECT
        .matcher(json)
        .results()
        .map(MatchResult::group)
        .filter(object -> field(object, "from").equals(from) && field(object, "to").equals(to))
        .mapToLong(object -> Long.parseLong(field(object, name)))
        .findFirst()
        .orElseThrow(() -> missing(from, to, json));
  }

  private static AssertionError missing(String from, String to, String json) {
    return new AssertionError("no link from " + from + " to " + to + ": " + json);
  }

  private static Link of(String object) {
    return new Link(
        field(object, "from"),
        field(object, "to"),
        Long.parseLong(field(object, "messages")),
        Long.parseLong(field(object, "payload_bytes")),
        Long.parseLong(field(object, "wire_bytes")));
  }

  private static String field(String object, String name) {
    Matcher match = Pattern.compile("\"" + name + "\":\\s*\"?([^\",}\\s]+)").matcher(object);
    assertThat(match.find()).as("%s is in %s", name, object).isTrue();
    return match.group(1);
  }
}
