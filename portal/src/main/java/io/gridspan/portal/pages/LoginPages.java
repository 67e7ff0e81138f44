package io.gridspan.portal.pages;

import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.people.Passwords;
import io.gridspan.portal.web.Sessions;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;

/** Logging in and out, and the link that sets a password. */
@Controller
class LoginPages {
  private final Passwords passwords;
  private final Sessions sessions;

  LoginPages(Passwords passwords, Sessions sessions) {
    this.sessions = sessions;
    this.passwords = passwords;
  }

  @GetMapping("/login")
  String login() {
    return "login";
  }

  @PostMapping("/login")
  String logIn(
      @RequestAttribute Form form, HttpServletRequest request, HttpServletResponse response) {
    return form.attempt(
        "login",
        () -> {
          Caller caller =
              passwords
                  .logIn(form.text("name"), form.text("password"), form.address())
                  .orElseThrow(
                      () -> new Refusal(HttpStatus.UNAUTHORIZED, "the name or password is wrong"));
          return enter(request, response, caller);
        },
        this::login);
  }

  @GetMapping("/welcome")
  String welcome(@RequestAttribute Form form, Model model) {
    model.addAttribute("name", passwords.invited(form.text("token")));
    model.addAttribute("token", form.text("token"));
    model.addAttribute("minChars", Passwords.MIN_CHARS);
    return "welcome";
  }

  @PostMapping("/welcome")
  String setPassword(
      @RequestAttribute Form form,
      HttpServletRequest request,
      HttpServletResponse response,
      Model model) {
    return form.attempt(
        "welcome",
        () -> enter(request, response, passwords.redeem(form.text("token"), form.newPassword())),
        () -> welcome(form, model));
  }

  @PostMapping("/logout")
  String logOut(HttpServletRequest request, HttpServletResponse response) {
    sessions.close(request, response);
    return "redirect:/login";
  }

  private String enter(HttpServletRequest request, HttpServletResponse response, Caller caller) {
    String page = sessions.open(request, response, caller);
    return "redirect:" + (page.equals("/") && !caller.mayCompute() ? "/guest" : page);
  }
}
