package io.gridspan.portal.web;

import io.gridspan.portal.common.Secrets;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.people.Logins;
import io.gridspan.portal.settings.Settings;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseCookie;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.security.web.csrf.CsrfTokenRepository;
import org.springframework.security.web.csrf.DefaultCsrfToken;
import org.springframework.security.web.csrf.HttpSessionCsrfTokenRepository;
import org.springframework.stereotype.Component;
import org.springframework.web.util.WebUtils;

/** The cookie that holds a browser's login, and the CSRF token that follows from it. */
@Component
public class Sessions implements CsrfTokenRepository {
  private static final String TARGET = "gridspan.target";

  private final CsrfTokenRepository beforeLogin = new HttpSessionCsrfTokenRepository();
  private final Logins logins;
  private final boolean secure;
  private final String name;

  Sessions(Logins logins, Settings settings) {
    this.logins = logins;
    secure = settings.publicUrl().startsWith("https:");
    // The prefix keeps other hosts of the domain from setting it. Cookies do not go by port.
    name = (secure ? "__Host-" : "") + "gridspan-login-" + settings.port();
  }

  /** Returns the page that the browser had asked for before it was sent to log in, or else "/". */
  public String open(HttpServletRequest request, HttpServletResponse response, Caller caller) {
    HttpSession session = request.getSession(false);
    Object target = session == null ? null : session.getAttribute(TARGET);
    replace(request, response, logins.open(caller));
    return target instanceof String page ? page : "/";
  }

  public void close(HttpServletRequest request, HttpServletResponse response) {
    replace(request, response, "");
  }

  @Override
  public @Nullable CsrfToken loadToken(HttpServletRequest request) {
    return secret(request)
        .<CsrfToken>map(
            secret -> new DefaultCsrfToken("X-CSRF-TOKEN", "_csrf", Secrets.hash("csrf " + secret)))
        .orElseGet(() -> beforeLogin.loadToken(request));
  }

  @Override
  public CsrfToken generateToken(HttpServletRequest request) {
    return beforeLogin.generateToken(request);
  }

  @Override
  public void saveToken(
      @Nullable CsrfToken token, HttpServletRequest request, HttpServletResponse response) {
    // A program would leave a session behind with each request.
    if (!ProblemWriter.isProgram(request) && bearerToken(request).isEmpty()) {
      beforeLogin.saveToken(token, request, response);
    }
  }

  public static Optional<String> bearerToken(HttpServletRequest request) {
    return Optional.ofNullable(request.getHeader(HttpHeaders.AUTHORIZATION))
        .filter(header -> header.regionMatches(true, 0, "Bearer ", 0, 7))
        .map(header -> header.substring(7).strip());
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

  Optional<Caller> caller(HttpServletRequest request) {
    return secret(request).flatMap(logins::authenticate);
  }

  private Optional<String> secret(HttpServletRequest request) {
    return Optional.ofNullable(WebUtils.getCookie(request, name))
        .map(Cookie::getValue)
        .filter(value -> !value.isEmpty());
  }

  private void replace(HttpServletRequest request, HttpServletResponse response, String secret) {
    secret(request).ifPresent(logins::close);
    HttpSession session = request.getSession(false);
    if (session != null) {
      session.invalidate();
    }
    ResponseCookie cookie =
        ResponseCookie.from(name, secret)
            .path("/")
            .httpOnly(true)
            .secure(secure)
            .sameSite("Lax")
            .maxAge(secret.isEmpty() ? 0 : -1)
            .build();
    response.addHeader(HttpHeaders.SET_COOKIE, cookie.toString());
  }
}
