package io.gridspan.portal.pages;

import io.gridspan.portal.people.Caller;
import io.gridspan.portal.settings.Settings;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ModelAttribute;

/** What every template may use: me, show, figures, form, csrf and publicUrl. */
@ControllerAdvice(basePackageClasses = PageModel.class)
class PageModel {
  private final Wording wording = new Wording();
  private final Settings settings;

  PageModel(Settings settings) {
    this.settings = settings;
  }

  @ModelAttribute
  void fill(
      @AuthenticationPrincipal @Nullable Caller caller,
      CsrfToken csrf,
      HttpServletRequest request,
      HttpServletResponse response,
      Model model) {
    request.setAttribute("form", new Form(request, response));
    model.addAttribute("me", caller);
    model.addAttribute("show", wording);
    model.addAttribute("figures", new Figures());
    model.addAttribute("publicUrl", settings.publicUrl());
    // Asking for the token opens a session, of which a program would leave one for each request.
    boolean isProgram =
        String.valueOf(request.getHeader(HttpHeaders.AUTHORIZATION))
            .regionMatches(true, 0, "Bearer ", 0, 7);
    model.addAttribute("csrf", isProgram ? "" : csrf.getToken());
  }
}
