package io.gridspan.portal.web;

import io.gridspan.portal.people.ApiTokens;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.sites.Enrolments;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Optional;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Finds who sent a request: by its bearer token if it has one, and else by its session. Either way
 * the database is asked each time, so that a revoked token or a changed role counts at once.
 */
final class Identities extends OncePerRequestFilter {
  static final String PERSON = "PERSON";
  static final String AGENT = "AGENT";

  private final Sessions sessions;
  private final ApiTokens tokens;
  private final Enrolments enrolments;

  Identities(Sessions sessions, ApiTokens tokens, Enrolments enrolments) {
    this.sessions = sessions;
    this.tokens = tokens;
    this.enrolments = enrolments;
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    SecurityContext context = SecurityContextHolder.createEmptyContext();
    try {
      context.setAuthentication(identify(request).orElse(null));
    } catch (RuntimeException e) {
      ProblemWriter.write(request, response, Problems.explain(e));
      return;
    }
    SecurityContextHolder.setContext(context);
    chain.doFilter(request, response);
  }

  private Optional<Authentication> identify(HttpServletRequest request) {
    Optional<String> token = Sessions.bearerToken(request);
    if (request.getRequestURI().startsWith("/agent/")) {
      return token.flatMap(enrolments::authenticate).map(agent -> as(agent, AGENT));
    }
    Optional<Caller> caller =
        token.isPresent() ? tokens.authenticate(token.get()) : sessions.caller(request);
    return caller.map(person -> as(person, PERSON, person.role().name()));
  }

  private static Authentication as(Object principal, String... authorities) {
    return UsernamePasswordAuthenticationToken.authenticated(
        principal, null, AuthorityUtils.createAuthorityList(authorities));
  }
}
