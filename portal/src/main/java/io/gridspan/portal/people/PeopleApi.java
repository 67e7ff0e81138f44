package io.gridspan.portal.people;

import io.gridspan.core.api.Page;
import io.gridspan.portal.common.Paging;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1")
@Tag(name = "People")
class PeopleApi {
  private final People people;
  private final Passwords passwords;
  private final ApiTokens tokens;

  PeopleApi(People people, Passwords passwords, ApiTokens tokens) {
    this.people = people;
    this.passwords = passwords;
    this.tokens = tokens;
  }

  record EmailChange(@Nullable String email) {}

  record PasswordChange(@Nullable String current, @Nullable String password) {}

  @GetMapping("/me")
  @Operation(summary = "Your account")
  UserView me(@AuthenticationPrincipal Caller caller) {
    return people.get(caller.id());
  }

  @PutMapping("/me/email")
  @Operation(summary = "Set your e-mail address; empty for no mail")
  UserView setEmail(@AuthenticationPrincipal Caller caller, @RequestBody EmailChange change) {
    return people.setEmail(caller, change.email());
  }

  @PutMapping("/me/password")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Change your password, which ends your sessions")
  void setPassword(
      @AuthenticationPrincipal Caller caller,
      @RequestBody PasswordChange change,
      HttpServletRequest request) {
    passwords.change(
        caller,
        Objects.requireNonNullElse(change.current(), ""),
        Objects.requireNonNullElse(change.password(), ""),
        request.getRemoteAddr());
  }

  @GetMapping("/tokens")
  @Operation(summary = "Your API tokens")
  Page<ApiTokens.TokenView> tokens(
      @AuthenticationPrincipal Caller caller, @ParameterObject Paging paging) {
    return tokens.list(caller, paging);
  }

  @PostMapping("/tokens")
  @ResponseStatus(HttpStatus.CREATED)
  @Operation(summary = "Make an API token")
  ApiTokens.IssuedToken issueToken(
      @AuthenticationPrincipal Caller caller, @RequestBody ApiTokens.NewToken request) {
    return tokens.issue(caller, request);
  }

  @DeleteMapping("/tokens/{token}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Revoke an API token")
  void revokeToken(@AuthenticationPrincipal Caller caller, @PathVariable long token) {
    tokens.revoke(caller, token);
  }

  @GetMapping("/users")
  @Operation(summary = "All accounts; for administrators")
  Page<UserView> users(@AuthenticationPrincipal Caller caller, @ParameterObject Paging paging) {
    return people.list(caller, paging);
  }

  @PostMapping("/users")
  @ResponseStatus(HttpStatus.CREATED)
  @Operation(summary = "Add an account, and get its first-login link; for administrators")
  People.Invitation addUser(
      @AuthenticationPrincipal Caller caller, @RequestBody People.NewUser request) {
    return people.add(caller, request);
  }

  @PatchMapping("/users/{user}")
  @Operation(summary = "Change an account's role, address, quota or state; for administrators")
  UserView changeUser(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String user,
      @RequestBody People.UserChange change) {
    return people.change(caller, user, change);
  }

  @PostMapping("/users/{user}/link")
  @Operation(summary = "Make a link that sets an account's password; for administrators")
  People.Invitation invite(@AuthenticationPrincipal Caller caller, @PathVariable String user) {
    return people.invite(caller, user);
  }
}
