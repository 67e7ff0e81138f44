package io.gridspan.portal.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.common.StoredJson;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.web.ErrorResponse;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;

/**
 * Answers a refused request. A program gets application/problem+json; a browser gets the template
 * "error", which finds the {@link Refusal} in the request's attribute "refusal".
 */
@Component
class ProblemWriter implements HandlerExceptionResolver, Ordered {
  private static final Pattern FOR_PROGRAMS =
      Pattern.compile("/(api|agent|guests|actuator|kit)(/.*)?|/join/[^/]+/.+");

  static boolean isProgram(HttpServletRequest request) {
    return FOR_PROGRAMS.matcher(request.getRequestURI()).matches();
  }

  static void write(HttpServletRequest request, HttpServletResponse response, Refusal refusal)
      throws IOException {
    HttpStatus status = refusal.status();
    if (status == HttpStatus.TOO_MANY_REQUESTS || status == HttpStatus.SERVICE_UNAVAILABLE) {
      response.setHeader(HttpHeaders.RETRY_AFTER, "60");
    }
    if (!isProgram(request)) {
      request.setAttribute("refusal", refusal);
      response.sendError(status.value());
      return;
    }
    if (status == HttpStatus.UNAUTHORIZED) {
      response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
    }
    response.resetBuffer();
    response.setStatus(status.value());
    response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
    Problem problem =
        new Problem(
            "about:blank",
            status.getReasonPhrase(),
            status.value(),
            String.valueOf(refusal.getMessage()),
            request.getRequestURI());
    response.getOutputStream().write(StoredJson.write(problem).getBytes(UTF_8));
  }

  /** RFC 9457. */
  record Problem(String type, String title, int status, String detail, String instance) {}

  @Override
  public @Nullable ModelAndView resolveException(
      HttpServletRequest request,
      HttpServletResponse response,
      @Nullable Object handler,
      Exception error) {
    Refusal refusal = Problems.explain(error);
    if (response.isCommitted()) {
      // The container then breaks the connection, so that half a download does not look whole.
      return refusal.status().is5xxServerError() ? null : new ModelAndView();
    }
    try {
      if (error instanceof ErrorResponse standard) {
        standard
            .getHeaders()
            .forEach((name, all) -> response.setHeader(name, String.join(", ", all)));
      }
      write(request, response, refusal);
    } catch (IOException senderGone) {
      // There is nobody to tell.
    }
    return new ModelAndView();
  }

  @Override
  public int getOrder() {
    return Ordered.HIGHEST_PRECEDENCE;
  }
}
