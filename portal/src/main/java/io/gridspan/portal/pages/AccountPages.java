package io.gridspan.portal.pages;

import io.gridspan.portal.common.Paging;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.mail.Outbox;
import io.gridspan.portal.people.ApiTokens;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.people.Passwords;
import io.gridspan.portal.people.People;
import io.gridspan.portal.web.Sessions;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;

/** A user's own address, password and API tokens. */
@Controller
@RequestMapping("/account")
class AccountPages {
  private final People people;
  private final Passwords passwords;
  private final Sessions sessions;
  private final ApiTokens tokens;
  private final Outbox outbox;

  AccountPages(
      People people, Passwords passwords, Sessions sessions, ApiTokens tokens, Outbox outbox) {
    this.people = people;
    this.passwords = passwords;
    this.sessions = sessions;
    this.tokens = tokens;
    this.outbox = outbox;
  }

  @GetMapping
  String account(@AuthenticationPrincipal Caller caller, Model model) {
    model.addAttribute("user", people.get(caller.id()));
    model.addAttribute("tokens", tokens.list(caller, new Paging(null, Paging.MAX_LIMIT)).items());
    model.addAttribute("mailIsOn", outbox.isEnabled());
    model.addAttribute("minChars", Passwords.MIN_CHARS);
    return "account";
  }

  @PostMapping("/email")
  String setEmail(
      @AuthenticationPrincipal Caller caller, @RequestAttribute Form form, Model model) {
    return form.attempt(
        "email",
        () -> {
          people.setEmail(caller, form.text("email"));
          return form.done("/account", "Your e-mail address is saved.");
        },
        () -> account(caller, model));
  }

  @PostMapping("/password")
  String setPassword(
      @AuthenticationPrincipal Caller caller,
      @RequestAttribute Form form,
      HttpServletRequest request,
      HttpServletResponse response,
      Model model) {
    return form.attempt(
        "password",
        () -> {
          sessions.open(request, response, changePassword(caller, form));
          return form.done(
              "/account", "Your password is changed, and other browsers are logged out.");
        },
        () -> account(caller, model));
  }

  @PostMapping("/tokens")
  String issueToken(
      @AuthenticationPrincipal Caller caller, @RequestAttribute Form form, Model model) {
    return form.attempt(
        "token",
        () -> {
          ApiTokens.NewToken request =
              new ApiTokens.NewToken(form.text("label"), form.number("days", "the token's life"));
          form.showOnce("secret", tokens.issue(caller, request).token());
          return "redirect:/account";
        },
        () -> account(caller, model));
  }

  @PostMapping("/tokens/{token}/revoke")
  String revokeToken(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long token,
      @RequestAttribute Form form) {
    tokens.revoke(caller, token);
    return form.done("/account", "The token is revoked.");
  }

  private Caller changePassword(Caller caller, Form form) {
    try {
      return passwords.change(caller, form.text("current"), form.newPassword(), form.address());
    } catch (Refusal e) {
      // A wrong password is a slip to mend in the form, and no cause for the error page.
      throw e.status() == HttpStatus.FORBIDDEN
          ? Refusal.invalid(String.valueOf(e.getMessage()))
          : e;
    }
  }
}
