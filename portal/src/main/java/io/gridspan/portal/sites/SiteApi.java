package io.gridspan.portal.sites;

import io.gridspan.core.agent.SiteSettings;
import io.gridspan.core.api.Page;
import io.gridspan.portal.common.Paging;
import io.gridspan.portal.people.Caller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/sites")
@Tag(name = "Sites")
class SiteApi {
  private static final String GRANT =
      "Their jobs run under the account of the site's agent. Outside a sandbox, as with Slurm,"
          + " they can read and change all that this account can, and spend its allocation.";

  private final SiteService sites;
  private final Enrolments enrolments;

  SiteApi(SiteService sites, Enrolments enrolments) {
    this.sites = sites;
    this.enrolments = enrolments;
  }

  record NewSite(String name) {}

  record Sharing(boolean shared) {}

  @GetMapping
  @Operation(summary = "The sites that you own or may use")
  Page<SiteView> sites(@AuthenticationPrincipal Caller caller, @ParameterObject Paging paging) {
    return sites.list(caller, paging);
  }

  @PostMapping
  @ResponseStatus(HttpStatus.CREATED)
  @Operation(summary = "Add a personal site, and get its agent's one-time token")
  Enrolments.SiteToken addSite(@AuthenticationPrincipal Caller caller, @RequestBody NewSite site) {
    return enrolments.addSite(caller, site.name());
  }

  @GetMapping("/{site}")
  @Operation(summary = "One site")
  SiteView site(@AuthenticationPrincipal Caller caller, @PathVariable String site) {
    return sites.get(caller, site);
  }

  @DeleteMapping("/{site}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Remove a site; its unfinished jobs fail")
  void removeSite(@AuthenticationPrincipal Caller caller, @PathVariable String site) {
    sites.remove(caller, site);
  }

  @GetMapping("/{site}/load")
  @Operation(summary = "Load and memory over the last 1 to 48 hours")
  List<Presence.Load> load(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String site,
      @RequestParam(defaultValue = "1") int hours) {
    return sites.load(caller, site, hours);
  }

  @PostMapping("/{site}/token")
  @Operation(summary = "Make a one-time token for an agent that replaces the present one")
  Enrolments.SiteToken renewToken(
      @AuthenticationPrincipal Caller caller, @PathVariable String site) {
    return enrolments.renew(caller, site);
  }

  @PutMapping("/{site}/settings")
  @Operation(summary = "Replace a site's settings")
  SiteView setSettings(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String site,
      @RequestBody SiteSettings settings) {
    return sites.setSettings(caller, site, settings);
  }

  @PutMapping("/{site}/limits")
  @Operation(summary = "Replace the limits of a site's queue")
  SiteView setLimits(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String site,
      @RequestBody SiteLimits limits) {
    return sites.setLimits(caller, site, limits);
  }

  @PutMapping("/{site}/sharing")
  @Operation(summary = "Open a site to all computing users, or close it", description = GRANT)
  SiteView setSharing(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String site,
      @RequestBody Sharing sharing) {
    return sites.setShared(caller, site, sharing.shared());
  }

  @PutMapping("/{site}/grants/{user}")
  @Operation(summary = "Let a user run jobs at a site", description = GRANT)
  SiteView grant(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String site,
      @PathVariable String user) {
    return sites.setGrant(caller, site, user, true);
  }

  @DeleteMapping("/{site}/grants/{user}")
  @Operation(summary = "Withdraw a grant")
  SiteView withdraw(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String site,
      @PathVariable String user) {
    return sites.setGrant(caller, site, user, false);
  }
}
