package io.gridspan.portal.pages;

import io.gridspan.portal.common.Paging;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.sites.Enrolments;
import io.gridspan.portal.sites.SiteService;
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

/** Shows, adds and removes sites. Every name below /sites is a site's, "new" included. */
@Controller
@RequestMapping("/sites")
class SitePages {
  private static final int SITES_PER_PAGE = 60;

  private final SiteService sites;
  private final Enrolments enrolments;

  SitePages(SiteService sites, Enrolments enrolments) {
    this.sites = sites;
    this.enrolments = enrolments;
  }

  @GetMapping
  String list(
      @AuthenticationPrincipal Caller caller,
      @RequestParam(required = false) @Nullable Long cursor,
      Model model) {
    model.addAttribute("sites", sites.list(caller, new Paging(cursor, SITES_PER_PAGE)));
    model.addAttribute("cursor", cursor);
    return "sites";
  }

  @PostMapping
  String add(@AuthenticationPrincipal Caller caller, @RequestAttribute Form form, Model model) {
    return form.attempt(
        "site",
        () -> showToken(form, enrolments.addSite(caller, form.text("name"))),
        () -> list(caller, null, model));
  }

  @GetMapping("/{name}")
  String site(@AuthenticationPrincipal Caller caller, @PathVariable String name, Model model) {
    model.addAttribute("site", sites.get(caller, name));
    return "site";
  }

  @PostMapping("/{name}/token")
  String renewToken(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String name,
      @RequestAttribute Form form,
      Model model) {
    return form.attempt(
        "site",
        () -> showToken(form, enrolments.renew(caller, name)),
        () -> site(caller, name, model));
  }

  @PostMapping("/{name}/remove")
  String remove(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String name,
      @RequestAttribute Form form,
      Model model) {
    return form.attempt(
        "site",
        () -> {
          sites.remove(caller, name);
          return form.done("/sites", "Site " + name + " is removed.");
        },
        () -> site(caller, name, model));
  }

  private static String showToken(Form form, Enrolments.SiteToken token) {
    form.showOnce("enrolment", token);
    return "redirect:/sites/" + token.site();
  }
}
