package io.gridspan.core.probe;

import io.gridspan.core.Texts;

/**
 * The check of one step on the way from a rank of one site to a rank of another.
 *
 * @param site where it was checked
 * @param name one of the constants here
 * @param target the site to which it leads; empty within the site
 * @param detail what was found, or why it failed
 */
public record Hop(String site, String name, String target, boolean ok, String detail) {
  public static final int MAX_DETAIL = 8000;

  public static final String COMPILER = "compiler";
  public static final String LAUNCHER = "launcher";
  public static final String MPI = "MPI";
  public static final String GATEWAY = "rank to gateway";
  public static final String LISTENER = "listening port";
  public static final String LOOKUP = "name lookup";
  public static final String PROXY = "proxy";
  public static final String RELAY = "relay";
  public static final String TCP = "TCP";
  public static final String TLS = "TLS and key";
  public static final String LINK = "link";

  /** The run as a whole, where no hop is to blame. */
  public static final String JOB = "job";

  public Hop {
    site = Texts.line(site, "a hop's site", 32);
    name = Texts.line(name, "a hop's name", 32);
    target = Texts.line(target, "a hop's target", 300);
    detail = Texts.lines(detail, "a hop's detail", MAX_DETAIL);
  }

  /** As in "TCP from site b to site a". */
  public String title() {
    if (site.isEmpty()) {
      return name;
    }
    return target.isEmpty()
        ? name + " at site " + site
        : name + " from site " + site + " to site " + target;
  }
}
