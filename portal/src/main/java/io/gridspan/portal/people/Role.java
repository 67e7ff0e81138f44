package io.gridspan.portal.people;

/** What an account may do. */
public enum Role {
  /** Also manages people and the local sites, and sees every job. */
  ADMIN,
  /** Runs jobs and adds sites. */
  USER,
  /** Looks, and runs nothing. */
  GUEST
}
