package io.gridspan.portal.pages;

import io.gridspan.core.Texts;
import io.gridspan.core.api.Visibility;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.web.Problems;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.servlet.support.RequestContextUtils;

/**
 * The form that a request has posted. If it is refused, its page is shown again with the cause and
 * with what was typed. The fields of one page must differ in name.
 */
public final class Form {
  private final HttpServletRequest request;
  private final HttpServletResponse response;
  private String refused = "";
  private String problem = "";

  Form(HttpServletRequest request, HttpServletResponse response) {
    this.request = request;
    this.response = response;
  }

  /** Why the form of this name was refused; empty if it was not. */
  public String problem(String form) {
    return refused.equals(form) ? problem : "";
  }

  /** What a field shows: what was typed into a refused form, or else what is stored. */
  public String value(String field, @Nullable Object stored) {
    String typed = refused.isEmpty() ? null : request.getParameter(field);
    return typed != null ? typed : Objects.toString(stored, "");
  }

  /** As {@link #value}, for a check box, which a browser leaves out when it is clear. */
  public boolean checked(String form, String field, boolean stored) {
    return refused.equals(form) ? has(field) : stored;
  }

  String text(String field) {
    return Objects.requireNonNullElse(request.getParameter(field), "");
  }

  boolean has(String field) {
    return !text(field).isEmpty();
  }

  /** Zero for an empty field. */
  int number(String field, String what) {
    String digits = text(field).strip();
    Texts.require(
        digits.matches("[0-9]{0,9}"), what + " must be a whole number, not '" + digits + "'");
    return digits.isEmpty() ? 0 : Integer.parseInt(digits);
  }

  /** A number, and its unit's seconds in the field of the same name with "Unit" appended. */
  int seconds(String field, String what) {
    long seconds = (long) number(field, what) * number(field + "Unit", "the unit of " + what);
    return (int) Math.min(seconds, Integer.MAX_VALUE);
  }

  <E extends Enum<E>> E choice(String field, Class<E> type) {
    try {
      return Enum.valueOf(type, text(field).toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw Refusal.invalid("there is no " + field + " '" + text(field) + "'");
    }
  }

  /** The check box "public". */
  Visibility visibility() {
    return has("public") ? Visibility.PUBLIC : Visibility.PRIVATE;
  }

  /** The fields "password" and "again". */
  String newPassword() {
    Texts.require(text("password").equals(text("again")), "the two passwords differ");
    return text("password");
  }

  String address() {
    return request.getRemoteAddr();
  }

  /**
   * Returns the view of the action, or after a refusal that of the form's page. Someone who may not
   * use the form gets the error page, since their page would not hold it.
   */
  String attempt(String form, Supplier<String> action, Supplier<String> page) {
    try {
      return action.get();
    } catch (Refusal | IllegalArgumentException e) {
      Refusal refusal = Problems.explain(e);
      if (refusal.status() == HttpStatus.FORBIDDEN) {
        throw refusal;
      }
      refused = form;
      problem = String.valueOf(refusal.getMessage());
      response.setStatus(refusal.status().value());
      return page.get();
    }
  }

  /** Hands something to the next page, which shows it once. */
  void showOnce(String name, Object value) {
    RequestContextUtils.getOutputFlashMap(request).put(name, value);
  }

  /** Goes on to a page, which confirms what was done. */
  String done(String page, String notice) {
    showOnce("notice", notice);
    return "redirect:" + page;
  }
}
