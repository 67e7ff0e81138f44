package io.gridspan.portal.pages;

import io.gridspan.core.api.JobRequest;
import io.gridspan.core.job.SlurmOptions;
import io.gridspan.portal.common.Paging;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.jobs.Submissions;
import io.gridspan.portal.mail.Outbox;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.people.People;
import io.gridspan.portal.sites.SiteService;
import io.gridspan.portal.sites.SiteView;
import io.gridspan.portal.store.Uploads;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.springframework.core.io.Resource;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;

/** The form for a job, whose script submits through the API, and the examples beside it. */
@Controller
class NewJobPage {
  private static final int EXAMPLE_SITES = 2;
  private static final int EXAMPLE_RANKS = 2;
  private static final int EXAMPLE_SECONDS = 300;

  private final SiteService sites;
  private final Uploads uploads;
  private final Submissions submissions;
  private final People people;
  private final Outbox outbox;

  NewJobPage(
      SiteService sites, Uploads uploads, Submissions submissions, People people, Outbox outbox) {
    this.sites = sites;
    this.uploads = uploads;
    this.submissions = submissions;
    this.people = people;
    this.outbox = outbox;
  }

  @GetMapping("/jobs/new")
  String newJob(@AuthenticationPrincipal Caller caller, Model model) {
    caller.requireComputing();
    List<SiteView> all = visibleSites(caller);
    model.addAttribute("sites", all);
    model.addAttribute("examples", Example.ALL);
    model.addAttribute("exampleSites", forExamples(all).stream().map(SiteView::name).toList());
    model.addAttribute("mailIsOn", outbox.isEnabled());
    model.addAttribute("user", people.get(caller.id()));
    return "new-job";
  }

  @PostMapping("/jobs/examples/{file}")
  String runExample(
      @AuthenticationPrincipal Caller caller,
      @PathVariable String file,
      @RequestAttribute Form form,
      Model model) {
    caller.requireComputing();
    Example example = Example.named(file);
    return form.attempt(
        "example", () -> "redirect:/jobs/" + submit(caller, example), () -> newJob(caller, model));
  }

  private long submit(Caller caller, Example example) {
    List<SiteView> places = forExamples(visibleSites(caller));
    if (places.isEmpty()) {
      throw Refusal.conflict("no site that you may use is online; add one on the page Sites");
    }
    List<JobRequest.FileRequest> files = new ArrayList<>();
    try {
      upload(caller, example, files);
      return submissions.submit(caller, request(example, files, places), null);
    } catch (Refusal | IllegalArgumentException e) {
      uploads.remove(caller, files.stream().map(JobRequest.FileRequest::upload).toList());
      throw e;
    }
  }

  /** Adds each file as it is stored, so that a refusal midway leaves none unknown. */
  private void upload(Caller caller, Example example, List<JobRequest.FileRequest> files) {
    try {
      for (Map.Entry<String, Resource> file : example.files().entrySet()) {
        try (InputStream source = file.getValue().getInputStream()) {
          long upload = uploads.receive(caller, source, -1).id();
          files.add(new JobRequest.FileRequest(upload, file.getKey(), false, false));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<SiteView> visibleSites(Caller caller) {
    return sites.list(caller, new Paging(null, Paging.MAX_LIMIT)).items();
  }

  /** The portal's own sites come first, since they spend nobody's allocation. */
  private static List<SiteView> forExamples(List<SiteView> all) {
    return all.stream()
        .filter(site -> site.online() && site.obstacle().isEmpty())
        .sorted(Comparator.comparing(site -> !site.local()))
        .limit(EXAMPLE_SITES)
        .toList();
  }

  private static JobRequest request(
      Example example, List<JobRequest.FileRequest> files, List<SiteView> places) {
    List<JobRequest.SiteRequest> shares =
        places.stream()
            .map(
                site ->
                    new JobRequest.SiteRequest(
                        site.name(),
                        Math.min(EXAMPLE_RANKS, site.maxRanks()),
                        "",
                        SlurmOptions.NONE))
            .toList();
    int seconds =
        places.stream()
            .map(site -> site.limits().seconds())
            .filter(longest -> longest > 0)
            .reduce(EXAMPLE_SECONDS, Math::min);
    return new JobRequest(
        example.title(),
        shares,
        files,
        "",
        List.of(),
        Map.of(),
        "",
        "",
        seconds,
        0,
        false,
        JobRequest.Mail.NEVER,
        example.elastic(),
        false,
        0,
        false,
        List.of(),
        "");
  }
}
