package io.gridspan.portal.people;

import io.gridspan.portal.common.Refusal;

/** The person behind a request, as the database has them at that moment. */
public record Caller(long id, String name, Role role) {
  public boolean isAdmin() {
    return role == Role.ADMIN;
  }

  public boolean mayCompute() {
    return role != Role.GUEST;
  }

  public void requireAdmin() {
    if (!isAdmin()) {
      throw Refusal.forbidden("only an administrator may do this");
    }
  }

  public void requireComputing() {
    if (!mayCompute()) {
      throw Refusal.forbidden("guests may not do this; ask an administrator for the role USER");
    }
  }
}
