package io.gridspan.core.probe;

import io.gridspan.core.job.Sites;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells from the message with which a job has ended which hop is to blame. The message is all that
 * the sites and the portal pass on of a failure.
 */
public final class Diagnosis {
  private static final Pattern SITES =
      Pattern.compile("\\bsites? ([\\w.-]*\\w)(?: and ([\\w.-]*\\w))?");

  /** A gateway lists all sites that have not come, each with its own cause. */
  private static final Pattern ABSENCES =
      Pattern.compile("(?s)(.*? gave up after waiting \\d+ s for )(.*?)(; start every site.*)");

  /** The first that is found counts, so a later hop comes before those that it has passed. */
  private static final List<Map.Entry<Pattern, String>> SIGNS =
      List.of(
          sign(Hop.MPI, "no mpicc|no MPI was found"),
          sign(Hop.COMPILER, "the build failed|could not compile"),
          sign(Hop.LINK, "lost site|the link between|different site lists|same version"),
          sign(Hop.LINK, "same --name|--separate-worlds|cannot exchange data|already part of"),
          sign(Hop.RELAY, "cannot use the relay"),
          sign(Hop.TLS, "different key"),
          sign(Hop.LINK, "the relay answers|check the addresses"),
          sign(Hop.RELAY, "at the relay .* not connect(ed)? to"),
          sign(Hop.TCP, "could not connect to|has not connected to"),
          sign(Hop.PROXY, "the proxy "),
          sign(Hop.LOOKUP, "unknown host"),
          sign(Hop.RELAY, "at the relay"),
          sign(Hop.TLS, "not a gridspan gateway|connected, but no answer|it hung up"),
          sign(Hop.TCP, "gave up after waiting"),
          sign(
              Hop.GATEWAY,
              "cannot reach the gateway|its keeper|with the gateway|--rank-|listen for ranks|has no interface"),
          sign(Hop.LISTENER, "cannot listen at"),
          sign(Hop.LAUNCHER, "the launcher|--launcher|no mpiexec|: cannot start "),
          sign(Hop.MPI, "\\brank \\d+ at site|a rank at site"));

  private static final List<String> BETWEEN_SITES =
      List.of(Hop.LOOKUP, Hop.PROXY, Hop.RELAY, Hop.TCP, Hop.TLS, Hop.LINK);

  private Diagnosis() {}

  /**
   * Names the hops that a failure's message points to: one, or one for each site that has not come.
   *
   * @param here the sites that may have said it without naming themselves
   */
  public static List<Hop> of(String message, Sites sites, List<String> here) {
    Matcher absences = ABSENCES.matcher(message);
    Stream<String> causes =
        absences.matches()
            ? Stream.of(absences.group(2).split(" and for (?=site )", sites.count()))
                .map(one -> absences.group(1) + one + absences.group(3))
            : Stream.of(message);
    return causes.map(cause -> hopFor(cause, sites, here)).toList();
  }

  /** One of the names in {@link Hop}. */
  public static String nameFor(String message) {
    return SIGNS.stream()
        .filter(sign -> sign.getKey().matcher(message).find())
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(Hop.JOB);
  }

  private static Hop hopFor(String message, Sites sites, List<String> here) {
    String name = nameFor(message);
    List<String> named =
        SITES
            .matcher(message)
            .results()
            .flatMap(Diagnosis::groups)
            .filter(site -> sites.indexOf(site) >= 0)
            .distinct()
            .toList();
    String first = named.isEmpty() ? "" : named.get(0);
    if (!BETWEEN_SITES.contains(name) || named.isEmpty()) {
      return failed(first, name, "", message);
    }
    if (named.size() > 1) {
      return failed(first, name, named.get(1), message);
    }
    List<String> others = here.stream().filter(site -> !site.equals(first)).toList();
    return others.size() == 1 && !message.startsWith("site " + first + " cannot use")
        ? failed(others.get(0), name, first, message)
        : failed(first, name, "", message);
  }

  /** Takes a message of any length, and with any characters. */
  public static Hop failed(String site, String name, String target, String message) {
    String start = message.substring(0, Math.min(message.length(), Hop.MAX_DETAIL));
    return new Hop(site, name, target, false, start.replaceAll("[\\x00\\p{Cs}]", "?"));
  }

  private static Stream<String> groups(MatchResult match) {
    return Stream.concat(Stream.of(match.group(1)), Stream.ofNullable(match.group(2)));
  }

  private static Map.Entry<Pattern, String> sign(String hop, String regex) {
    return Map.entry(Pattern.compile(regex), hop);
  }
}
