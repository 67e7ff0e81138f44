package io.gridspan.core.probe;

import io.gridspan.core.Texts;

/**
 * The check of one step on the way from a rank of one site to a rank of another.
 *
 * @param site where it was checked
 * @param name such as compiler, tcp or link
 * @param target the site or the relay to which it leads; empty within the site
 * @param detail what was found, or why it failed
 */
public record Hop(String site, String name, String target, boolean ok, String detail) {
  public static final int MAX_DETAIL = 8000;

  public Hop {
    site = Texts.line(site, "a hop's site", 32);
    name = Texts.line(name, "a hop's name", 32);
    target = Texts.line(target, "a hop's target", 300);
    detail = Texts.lines(detail, "a hop's detail", MAX_DETAIL);
  }
}
