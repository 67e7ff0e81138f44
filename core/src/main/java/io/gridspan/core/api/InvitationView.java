package io.gridspan.core.api;

import org.jspecify.annotations.Nullable;

/**
 * The link by which guests join an elastic job.
 *
 * @param listed whether every account of the portal finds it on the page /guest
 * @param warning why other machines cannot use it, and what to do; empty if they can
 */
public record InvitationView(String url, boolean listed, String warning) {
  /** Asks for a job's invitation. An absent field stays as it is. */
  public record Request(@Nullable Boolean listed) {}
}
