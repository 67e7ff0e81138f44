package io.gridspan.portal.web;

import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.people.ApiTokens;
import io.gridspan.portal.people.Role;
import io.gridspan.portal.sites.Enrolments;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.regex.Pattern;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpStatus;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.csrf.CsrfException;
import org.springframework.security.web.csrf.CsrfFilter;
import org.springframework.security.web.header.writers.ReferrerPolicyHeaderWriter.ReferrerPolicy;

/** Which requests need whom. What a role may do with a job or a site, the services decide. */
@Configuration(proxyBeanMethods = false)
class SecuritySetup {
  private static final String CONTENT_POLICY =
      "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self';"
          + " frame-ancestors 'none'";

  /** A worker goes by the policy that came with its own script, and not by its page's. */
  private static final Pattern FOR_GUESTS = Pattern.compile("/join/[^/]+|/assets/js/guest.*");

  @Bean
  SecurityFilterChain security(
      HttpSecurity http, Sessions sessions, ApiTokens tokens, Enrolments enrolments) {
    return http.addFilterBefore(new Identities(sessions, tokens, enrolments), CsrfFilter.class)
        .authorizeHttpRequests(
            routes ->
                routes
                    .dispatcherTypeMatchers(
                        DispatcherType.ASYNC, DispatcherType.ERROR, DispatcherType.INCLUDE)
                    .permitAll()
                    .requestMatchers("/login", "/welcome", "/assets/**", "/webjars/**", "/kit/*")
                    .permitAll()
                    .requestMatchers("/favicon.ico", "/actuator/health", "/api/v1/openapi.json")
                    .permitAll()
                    // These check a token or a secret of their own.
                    .requestMatchers("/agent/v1/enrolment", "/join/**", "/guests/**")
                    .permitAll()
                    .requestMatchers("/agent/**")
                    .hasAuthority(Identities.AGENT)
                    .requestMatchers("/actuator/**", "/admin/**")
                    .hasAuthority(Role.ADMIN.name())
                    .anyRequest()
                    .hasAuthority(Identities.PERSON))
        // No browser adds a bearer token by itself, and no agent's route takes a session.
        .csrf(
            csrf ->
                csrf.csrfTokenRepository(sessions)
                    .ignoringRequestMatchers("/agent/**", "/join/**", "/guests/**")
                    .ignoringRequestMatchers(request -> Sessions.bearerToken(request).isPresent()))
        .exceptionHandling(
            errors ->
                errors
                    .authenticationEntryPoint((request, response, e) -> askWho(request, response))
                    .accessDeniedHandler(SecuritySetup::deny))
        .headers(
            headers ->
                headers
                    .addHeaderWriter(SecuritySetup::writeContentPolicy)
                    .referrerPolicy(referrer -> referrer.policy(ReferrerPolicy.SAME_ORIGIN))
                    .httpStrictTransportSecurity(strict -> strict.includeSubDomains(false)))
        .requestCache(AbstractHttpConfigurer::disable)
        .logout(AbstractHttpConfigurer::disable)
        .build();
  }

  private static void writeContentPolicy(HttpServletRequest request, HttpServletResponse response) {
    boolean forGuests = FOR_GUESTS.matcher(request.getRequestURI()).matches();
    response.setHeader(
        "Content-Security-Policy",
        CONTENT_POLICY + (forGuests ? "; script-src 'self' 'wasm-unsafe-eval'" : ""));
  }

  private static void askWho(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    boolean hasToken = Sessions.bearerToken(request).isPresent();
    if (hasToken || ProblemWriter.isProgram(request)) {
      String why =
          hasToken
              ? "the token is wrong, revoked or expired"
              : "log in, or send an API token as 'Authorization: Bearer TOKEN'";
      ProblemWriter.write(request, response, new Refusal(HttpStatus.UNAUTHORIZED, why));
    } else {
      Sessions.rememberTarget(request);
      response.sendRedirect("/login");
    }
  }

  private static void deny(
      HttpServletRequest request, HttpServletResponse response, AccessDeniedException cause)
      throws IOException {
    if (!(cause instanceof CsrfException)) {
      ProblemWriter.write(request, response, Refusal.forbidden("this is for administrators"));
    } else if (ProblemWriter.isProgram(request)
        && SecurityContextHolder.getContext().getAuthentication() == null) {
      askWho(request, response);
    } else {
      ProblemWriter.write(
          request,
          response,
          Refusal.forbidden("the page has expired or came from elsewhere; load it again"));
    }
  }
}
