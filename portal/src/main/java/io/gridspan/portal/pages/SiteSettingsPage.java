package io.gridspan.portal.pages;

import io.gridspan.core.agent.SiteSettings;
import io.gridspan.core.job.SlurmOptions;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.sites.SiteLimits;
import io.gridspan.portal.sites.SiteService;
import io.gridspan.portal.sites.SiteView;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;

/** What a site's owner decides: how it runs jobs, how many, and whose. */
@Controller
@RequestMapping("/sites/{name}")
class SiteSettingsPage {
  private final SiteService sites;

  SiteSettingsPage(SiteService sites) {
    this.sites = sites;
  }

  @GetMapping("/settings")
  String settings(@AuthenticationPrincipal Caller caller, @PathVariable String name, Model model) {
    model.addAttribute("site", ownSite(caller, name));
    return "site-settings";
  }

  @PostMapping("/settings")
  String setSettings(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String name,
      @RequestAttribute Form form,
      Model model) {
    return form.attempt(
        "settings",
        () ->
            saved(
                form,
                sites.setSettings(caller, name, readSettings(form)),
                "The settings are saved."),
        () -> settings(caller, name, model));
  }

  @PostMapping("/limits")
  String setLimits(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String name,
      @RequestAttribute Form form,
      Model model) {
    return form.attempt(
        "limits",
        () -> saved(form, sites.setLimits(caller, name, readLimits(form)), "The limits are saved."),
        () -> settings(caller, name, model));
  }

  @PostMapping("/sharing")
  String setSharing(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String name,
      @RequestAttribute Form form) {
    SiteView site = sites.setShared(caller, name, form.has("shared"));
    return saved(
        form,
        site,
        site.shared()
            ? "Every computing user may now run jobs here."
            : "The site is personal now, but for its grants.");
  }

  @PostMapping("/grants")
  String grant(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String name,
      @RequestAttribute Form form,
      Model model) {
    String user = form.text("user").strip();
    return form.attempt(
        "grant",
        () ->
            saved(
                form,
                sites.setGrant(caller, name, user, true),
                "The site is granted to " + user + "."),
        () -> settings(caller, name, model));
  }

  @PostMapping("/grants/{user}/withdraw")
  String withdraw(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String name,
      @PathVariable String user,
      @RequestAttribute Form form) {
    return saved(
        form, sites.setGrant(caller, name, user, false), "The grant to " + user + " is withdrawn.");
  }

  private SiteView ownSite(Caller caller, String name) {
    SiteView site = sites.get(caller, name);
    if (!site.yours()) {
      throw Refusal.forbidden(
          "only its owner may see and change the settings of site " + site.name());
    }
    return site;
  }

  private static String saved(Form form, SiteView site, String notice) {
    return form.done("/sites/" + site.name() + "/settings", notice);
  }

  private static SiteSettings readSettings(Form form) {
    return new SiteSettings(
        form.choice("scheduler", SiteSettings.Scheduler.class),
        form.text("setup"),
        form.text("mpi"),
        form.text("cc"),
        form.text("cxx"),
        form.text("fc"),
        form.text("launcher"),
        form.has("unconfined"),
        form.text("sandboxPaths")
            .lines()
            .map(String::strip)
            .filter(path -> !path.isEmpty())
            .toList(),
        form.text("host"),
        form.text("ports"),
        form.text("rankInterface"),
        form.text("rankPorts"),
        form.number("silenceSeconds", "the longest outage in seconds"),
        new SlurmOptions(
            form.text("partition"),
            form.text("account"),
            form.number("nodes", "the number of nodes"),
            form.text("reservation"),
            form.text("begin"),
            form.text("options")));
  }

  private static SiteLimits readLimits(Form form) {
    return new SiteLimits(
        form.number("jobs", "the number of jobs"),
        form.number("jobsPerUser", "the jobs per user"),
        form.number("ranks", "the number of ranks"),
        form.seconds("longest", "the longest time limit"));
  }
}
