package io.gridspan.portal.common;

import org.springframework.http.HttpStatus;

/** A request that is not carried out. The message is for the user, and says what to do. */
public final class Refusal extends RuntimeException {
  private final HttpStatus status;

  public Refusal(HttpStatus status, String message) {
    super(message, null, false, false);
    this.status = status;
  }

  public static Refusal invalid(String message) {
    return new Refusal(HttpStatus.BAD_REQUEST, message);
  }

  public static Refusal forbidden(String message) {
    return new Refusal(HttpStatus.FORBIDDEN, message);
  }

  /** Also for what exists but is none of the caller's business. */
  public static Refusal missing(String what) {
    return new Refusal(HttpStatus.NOT_FOUND, "there is no " + what);
  }

  public static Refusal conflict(String message) {
    return new Refusal(HttpStatus.CONFLICT, message);
  }

  public static Refusal tooLarge(String message) {
    return new Refusal(HttpStatus.CONTENT_TOO_LARGE, message);
  }

  public HttpStatus status() {
    return status;
  }
}
