package io.gridspan.portal.pages;

import io.gridspan.core.Sizes;
import io.gridspan.portal.common.Paging;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.people.People;
import io.gridspan.portal.people.Role;
import io.gridspan.portal.people.UserView;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** Where administrators add and change accounts. */
@Controller
@RequestMapping("/admin/users")
class UserPages {
  private static final int USERS_PER_PAGE = 100;

  private final People people;

  UserPages(People people) {
    this.people = people;
  }

  @GetMapping
  String list(
      @AuthenticationPrincipal Caller caller,
      @RequestParam(required = false) @Nullable Long cursor,
      Model model) {
    model.addAttribute("users", people.list(caller, new Paging(cursor, USERS_PER_PAGE)));
    model.addAttribute("cursor", cursor);
    model.addAttribute("roles", Role.values());
    return "users";
  }

  @PostMapping
  String add(@AuthenticationPrincipal Caller caller, @RequestAttribute Form form, Model model) {
    return form.attempt(
        "user",
        () -> {
          People.NewUser user =
              new People.NewUser(
                  form.text("name"), form.choice("role", Role.class), form.text("email"));
          return showLink(form, people.add(caller, user));
        },
        () -> list(caller, null, model));
  }

  @GetMapping("/{name}")
  String user(@AuthenticationPrincipal Caller caller, @PathVariable String name, Model model) {
    caller.requireAdmin();
    model.addAttribute("user", people.named(name));
    model.addAttribute("roles", Role.values());
    return "user";
  }

  @PostMapping("/{name}")
  String change(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String name,
      @RequestAttribute Form form,
      Model model) {
    return form.attempt(
        "user",
        () -> {
          UserView user = people.change(caller, name, readChange(form, people.named(name)));
          return form.done("/admin/users/" + user.name(), "The account is saved.");
        },
        () -> user(caller, name, model));
  }

  @PostMapping("/{name}/link")
  String link(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String name,
      @RequestAttribute Form form) {
    return showLink(form, people.invite(caller, name));
  }

  private static People.UserChange readChange(Form form, UserView user) {
    // The field shows the quota rounded, which must not replace it.
    boolean sameQuota = form.text("quota").equals(Sizes.format(user.quotaBytes()));
    return new People.UserChange(
        form.choice("role", Role.class),
        form.text("email"),
        form.has("disabled"),
        sameQuota ? user.quotaBytes() : Sizes.parse(form.text("quota")));
  }

  private static String showLink(Form form, People.Invitation invitation) {
    form.showOnce("link", invitation.link());
    return "redirect:/admin/users/" + invitation.user().name();
  }
}
