package io.gridspan.portal.web;

import io.gridspan.portal.people.Caller;
import io.gridspan.portal.people.People;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpSession;
import java.util.Optional;
import org.springframework.http.HttpHeaders;

/** A browser's login. */
public final class Sessions {
  private static final String CALLER = "gridspan.caller";
  private static final String TARGET = "gridspan.target";

  private Sessions() {}

  /**
   * Logs the browser in, under a new session id and CSRF token.
   *
   * @return the page that it had asked for before it was sent to log in, or else "/"
   */
  public static String open(HttpServletRequest request, Caller caller) {
    Object target = request.getSession().getAttribute(TARGET);
    close(request);
    request.getSession().setAttribute(CALLER, caller);
    return target instanceof String page ? page : "/";
  }

  public static void close(HttpServletRequest request) {
    HttpSession session = request.getSession(false);
    if (session != null) {
      session.invalidate();
    }
  }

  /** Remembers the page that a browser asks for, if it is one of this portal's. */
  static void rememberTarget(HttpServletRequest request) {
    String query = request.getQueryString();
    String page = request.getRequestURI() + (query == null ? "" : "?" + query);
    if (request.getMethod().equals("GET")
        && String.valueOf(request.getHeader(HttpHeaders.ACCEPT)).contains("text/html")
        && page.matches("/\\w[\\w/.?=&%-]{0,500}")) {
      request.getSession().setAttribute(TARGET, page);
    }
  }

  static Optional<Caller> caller(HttpServletRequest request, People people) {
    HttpSession session = request.getSession(false);
    if (session == null || !(session.getAttribute(CALLER) instanceof Caller then)) {
      return Optional.empty();
    }
    return people.active(then.id()).filter(now -> now.sessionEpoch() == then.sessionEpoch());
  }
}
