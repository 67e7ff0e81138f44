package io.gridspan.portal.pages;

import io.gridspan.portal.common.Paging;
import io.gridspan.portal.jobs.Jobs;
import io.gridspan.portal.people.Caller;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;

/** The first page. Its script draws the sites and links from the API. */
@Controller
class DashboardPage {
  private static final int RECENT_JOBS = 8;

  private final Jobs jobs;

  DashboardPage(Jobs jobs) {
    this.jobs = jobs;
  }

  @GetMapping("/")
  String dashboard(@AuthenticationPrincipal Caller caller, Model model) {
    model.addAttribute(
        "jobs", jobs.list(caller, null, false, new Paging(null, RECENT_JOBS)).items());
    return "dashboard";
  }
}
