package io.gridspan.core.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.Texts;
import io.gridspan.core.job.Sites;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The C program that takes a probe's times, and how it is called. */
public final class ProbeProgram {
  public static final int DEFAULT_SECONDS = 60;
  public static final int QUICK_SECONDS = 10;
  public static final int MAX_SECONDS = 3600;

  private static final List<String> FILES =
      List.of(
          "effective_bandwidth.c",
          "host.c",
          "main.c",
          "memory.c",
          "path.c",
          "patterns.c",
          "probe.h",
          "report.c",
          "timing.c");

  private ProbeProgram() {}

  /** The texts by file name. */
  public static Map<String, String> sources() throws IOException {
    Map<String, String> sources = new TreeMap<>();
    for (String file : FILES) {
      try (InputStream in = ProbeProgram.class.getResourceAsStream("c/" + file)) {
        if (in == null) {
          throw new IOException("this gridspan installation lacks " + file + "; build it again");
        }
        sources.put(file, new String(in.readAllBytes(), UTF_8));
      }
    }
    return sources;
  }

  /** Refuses a probe that could measure nothing. */
  public static void check(Sites sites, int seconds) {
    Texts.number(seconds, "a probe's time in seconds", 1, MAX_SECONDS);
    Texts.require(
        sites.count() > 1 || sites.get(0).ranks() > 1,
        "a probe needs two sites, or one site with two ranks");
  }

  /**
   * The arguments for all tests.
   *
   * @param printer the site on whose standard output the {@link Readings} appear
   * @param readings further ones of the site that gets these arguments
   */
  public static List<String> arguments(
      Sites sites, int seconds, String printer, List<String> readings) {
    List<String> words = new ArrayList<>(List.of("measure", Integer.toString(seconds), printer));
    sites.list().forEach(site -> words.add(site.name() + ":" + site.ranks()));
    words.add("and");
    words.addAll(readings);
    return words;
  }
}
