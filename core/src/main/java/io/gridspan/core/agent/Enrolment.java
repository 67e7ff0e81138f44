package io.gridspan.core.agent;

/**
 * An agent's first request. The agent makes its credential and stores it beforehand, so it can
 * repeat the request if the answer is lost.
 *
 * @param token a site's one-time token, or the API token of a user who thereby adds a site
 * @param name the name for such a new site
 * @param credential 32 to 128 random letters, digits, '-' and '_'; the agent's bearer token
 */
public record Enrolment(String token, String name, String credential) {
  /** The answer. */
  public record Accepted(String site) {}

  @Override
  public String toString() {
    return "the enrolment of " + name;
  }
}
